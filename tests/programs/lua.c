// All of Lua as one translation unit, with a `main` that runs a script.

#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c

// Lua's seed comes from addresses and the clock, and decides the order of `pairs`.
#define luai_makeseed(L) 0

#include "lprefix.h"

#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcode.c"
#include "lcorolib.c"
#include "lctype.c"
#include "ldblib.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "linit.c"
#include "liolib.c"
#include "llex.c"
#include "lmathlib.c"
#include "lmem.c"
#include "loadlib.c"
#include "lobject.c"
#include "lopcodes.c"
#include "loslib.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "lstrlib.c"
#include "ltable.c"
#include "ltablib.c"
#include "ltm.c"
#include "lundump.c"
#include "lutf8lib.c"
#include "lvm.c"
#include "lzio.c"

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  int failed = argc != 2 || luaL_dofile(L, argv[1]);
  if (failed) fprintf(stderr, "%s\n", argc != 2 ? "usage: lua SCRIPT" : lua_tostring(L, -1));
  lua_close(L);
  return failed;
}
