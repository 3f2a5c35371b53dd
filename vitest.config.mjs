import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.mjs'],
    testTimeout: 120_000,
    // Tests run the built package, as users do.
    server: { deps: { external: [/\/dist\//] } },
  },
});
