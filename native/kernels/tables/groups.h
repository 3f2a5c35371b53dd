#include "kernels/groups.h"
#include "kernels/keys.h"

constexpr GroupKernels kGroupKernels = {foldGroups, idsFit, hashNumbers, hashText, moveSlots};
