import type { Order } from './order.js';

export const exact = { name: 'exact' } as const satisfies Order;
