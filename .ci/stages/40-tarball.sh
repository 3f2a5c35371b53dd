# Packs a release, and uses it outside the checkout with no install script.
source .ci/tools.sh
need_debian g++-aarch64-linux-gnu

tarball=$(GYP_DEFINES=samebits_werror=true npm pack --silent --pack-destination "$CI_WORK")
mv "$CI_WORK/$tarball" "$CI_WORK/samebits.tgz"

install_in "$CI_WORK/released" --ignore-scripts "$CI_WORK/samebits.tgz"
smoke "$CI_WORK/released" native

npx publint run --strict "$CI_WORK/samebits.tgz"
# Node 10's resolution, which ignores "exports", is older than any Node that the package runs on.
npx attw --profile node16 --format ascii "$CI_WORK/samebits.tgz"
