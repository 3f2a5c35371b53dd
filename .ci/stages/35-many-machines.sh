# The BullMQ recipe. The script starts a Redis of its own on loopback.
source .ci/tools.sh
need_debian redis-server

npm run test:many-machines
