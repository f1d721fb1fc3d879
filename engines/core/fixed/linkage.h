/* What leaves a file that gcc compiles as a whole program. It is weak, since each set in a firmware
 * brings its own copy of what they share. Include this first. */
#ifndef FIXED_LINKAGE_H
#define FIXED_LINKAGE_H

#ifdef __clang__
#define ENGINE_API __attribute__((weak))
#else
#define ENGINE_API __attribute__((weak, externally_visible))
#endif

#endif
