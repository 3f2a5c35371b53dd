# The tarball's arm64 binary in an arm64 Node, on an emulated CPU. Debian 12's own Node is too old.
source .ci/tools.sh
need_debian qemu-user
unpack_debian "$CI_WORK/debian-arm64" trixie arm64 nodejs

enter_copy arm64
use_prebuild linux-arm64
test_with qemu-aarch64 -cpu cortex-a72 -L "$CI_WORK/debian-arm64" "$CI_WORK/debian-arm64/usr/bin/node"
expect_backends neon,scalar,js
run_tests "'neon', [13]|'js', 1" --no-isolate test/conformance
