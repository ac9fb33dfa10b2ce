# Builds $(OUT)/myriad.wasm. Run it in the root of the checkout.
OUT ?= build-bindings/js
here := bindings/js/wasm
include $(here)/exports.mk

sources := $(shell find src -name '*.c' | grep -vE '^src/(inspect|report|scene/tiled)/' | LC_ALL=C sort) $(here)/no_files.c
objects := $(sources:%.c=$(OUT)/%.o)

target := --target=wasm32-wasi -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext
flags := -std=c11 -ffp-contract=off -fno-math-errno -fno-trapping-math -DNDEBUG -DMYR_API= \
  -ftls-model=local-exec -DMYR_LIBC_ONLY -D_XOPEN_SOURCE=700 -Iinclude -Isrc

# What no tick runs is built for size.
level := -O2
$(foreach folder,base/json brain/document brain/compile brain/migrate scene view,$(OUT)/src/$(folder)/%.o): level := -Oz
$(foreach folder,save replay,$(OUT)/src/$(folder)/%.o): level := -Os

# linked.wasm keeps its functions' names, for profiling.
$(OUT)/myriad.wasm: $(OUT)/linked.wasm
	wasm-opt -O1 --strip-debug --strip-producers $< -o $@

# The stack comes first, so that an overflow traps instead of overwriting data. ../src/heap.ts
# supplies the memory, and has the same sizes. Unless the constructors are exported, the linker
# runs them in every call.
$(OUT)/linked.wasm: $(objects) $(here)/exports.mk
	clang $(target) -nostartfiles -o $@ $(objects) \
	  -Wl,--no-entry,--strip-debug,--stack-first,-z,stack-size=1048576 \
	  -Wl,--import-memory,--initial-memory=2097152,--export-table,--growable-table \
	  $(foreach name,__wasm_call_ctors malloc free $(exports),-Wl,--export=$(name))

$(OUT)/%.o: %.c $(here)/Makefile
	@mkdir -p $(@D)
	$(CMAKE_C_COMPILER_LAUNCHER) clang $(target) $(flags) $(level) -MMD -MP -c $< -o $@

-include $(objects:.o=.d)
