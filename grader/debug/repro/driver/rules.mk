# An nvcc from NVIDIA's Python wheels is not on PATH, so gridmark is asked for it.
NVCC ?= $(shell command -v nvcc || gridmark fetch-nvcc || echo nvcc)
SANITIZER ?= compute-sanitizer
DEBUGGER ?= cuda-gdb
PROFILER ?= ncu

# Machine code for CARDS, and PTX for any newer card.
TARGETS = $(foreach code,$(addprefix sm_,$(CARDS)) compute_$(ARCH),-gencode=arch=compute_$(ARCH),code=$(code))
# The linker sends the call of main to the driver, and drops the student's own main with all that only it uses.
COMPILE = "$(NVCC)" -std=c++17 $(TARGETS) -Xcompiler=-ffunction-sections,-fdata-sections -c
# The wheels' nvcc looks for its libraries in lib64, and has them in lib.
LINK = "$(NVCC)" $(TARGETS) -L"$$(dirname "$$(command -v "$(NVCC)")")/../lib" -Xlinker=--wrap=main,--gc-sections
DRIVER = driver/main.o driver/oracle.o
SANITIZE = $(SANITIZER) --error-exitcode 1 --print-limit 10

all: repro repro-debug

repro: student.o $(DRIVER)
	$(LINK) $^ $(LIBS) -o $@

repro-debug: student-debug.o $(DRIVER)
	$(LINK) $^ $(LIBS) -o $@

student.o: $(SOURCE) $(HEADERS) Makefile
	$(COMPILE) $(PRELUDE) -lineinfo $(SOURCE) -o $@

# With 64 registers, a block of 1,024 threads still launches.
student-debug.o: $(SOURCE) $(HEADERS) Makefile
	$(COMPILE) $(PRELUDE) -G -g -maxrregcount=64 $(SOURCE) -o $@

driver/%.o: driver/%.cpp $(wildcard driver/*.h driver/lab/*.h)
	$(COMPILE) -O2 -g -Xcompiler=-ffp-contract=off -Idriver $< -o $@

run: repro
	./repro

# This stops at the first tool that reports an error; `make -k sanitize` goes on.
sanitize: $(TOOLS)

memcheck: repro-debug
	$(SANITIZE) --tool memcheck --padding 4096 ./repro-debug --no-check

memcheck-optimised: repro
	$(SANITIZE) --tool memcheck --padding 4096 ./repro --no-check

racecheck synccheck: repro-debug
	$(SANITIZE) --tool $@ ./repro-debug --no-check

# Filling the outputs with NaN would count as initialising them.
initcheck: repro-debug
	$(SANITIZE) --tool initcheck ./repro-debug --no-check --no-poison

debug: repro-debug
	$(DEBUGGER) -ex 'set breakpoint pending on' -ex 'break $(BREAK)' -ex run ./repro-debug

profile: repro
	$(PROFILER) --launch-count 4 ./repro --no-check

clean:
	rm -f repro repro-debug student.o student-debug.o $(DRIVER)

.PHONY: all run sanitize memcheck memcheck-optimised racecheck synccheck initcheck debug profile clean
.NOTPARALLEL:
