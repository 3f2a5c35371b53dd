# Installs the dependencies, which also builds the addon (GCC, warnings as errors) and the library.
source .ci/tools.sh
need_debian g++ make python3 git

GYP_DEFINES=samebits_werror=true npm ci
# The install script forgives a failed build, and this does not.
GYP_DEFINES=samebits_werror=true npm run build
