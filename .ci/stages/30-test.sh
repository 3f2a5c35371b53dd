# The README's test command. The flag is the first stage's, so nothing is compiled again.
GYP_DEFINES=samebits_werror=true npm test
