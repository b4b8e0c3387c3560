# Builds the harness, and each solution of LABS as a shared library, into BUILD. The script `run` sets the variables.

# Like the grader: PTX for compute_80, assembled for the card. An older card gets PTX of its own.
VIRTUAL_ARCH := $(if $(filter sm_7%,$(ARCH)),$(ARCH:sm_%=compute_%),compute_80)
CUDA_LIB := $(dir $(realpath $(shell command -v nvcc)))../lib64
NVCC := nvcc -O2 -gencode arch=$(VIRTUAL_ARCH),code=$(ARCH) -cudart shared -Xlinker -rpath,$(CUDA_LIB)

OBJECTS := $(patsubst %,$(BUILD)/%.o,$(wildcard *.cpp *.cu))
SOLUTIONS := $(foreach lab,$(LABS),$(patsubst %,$(BUILD)/$(lab)/%.so,baseline reference tuned))

.PHONY: all
all: $(BUILD)/kernel_bench $(SOLUTIONS)

# The solutions find the wrappers of allocation_cache.cpp among the program's exported symbols.
$(BUILD)/kernel_bench: $(OBJECTS)
	$(NVCC) -Xlinker --export-dynamic $^ -lcublas -ldl -o $@

$(BUILD)/%.o: % $(wildcard *.h)
	mkdir -p $(@D)
	$(NVCC) -std=c++20 -Xcompiler -Wall,-Wextra,-Werror -c $< -o $@

$(BUILD)/%.so: ../../reference/%.cu
	mkdir -p $(@D)
	$(NVCC) -std=c++17 -lineinfo -shared -Xcompiler -fPIC \
	    -Xlinker -Bsymbolic,--wrap=cudaMalloc,--wrap=cudaMallocPitch,--wrap=cudaFree $< -o $@
