/* The build with verbs. It has a file of its own so that the two builds share no object file. */
#include "calls.c"
