// A callback follows the work before it in its stream, and holds up only the work after it there.
#include <semaphore.h>
#include <stdio_ext.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include "scenario.cuh"

__global__ void increment(int* data) { ++data[threadIdx.x]; }

static cudaStream_t new_stream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}

static int* pinned(int count) {
  int* memory;
  cudaMallocHost(&memory, count * sizeof(int));
  for (int i = 0; i < count; ++i) memory[i] = i;
  return memory;
}

static int* managed(int count) {
  int* memory;
  cudaMallocManaged(&memory, count * sizeof(int));
  for (int i = 0; i < count; ++i) memory[i] = i;
  return kept(memory);
}

static void add_ten(void* number) { *static_cast<int*>(number) += 10; }
static void nothing(void*) {}

static int seen = 0;
static void look(void* number) { seen = *static_cast<int*>(number); }

static void read_last(void* numbers) { CHECK(static_cast<int*>(numbers)[3] == 3); }  // expect: race

SCENARIO(a_callback_is_in_another_stream_than_its_copy) {
  int *host = pinned(4), *device = counting(4);
  cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, new_stream());
  cudaLaunchHostFunc(new_stream(), read_last, host);
}

static void free_it(void* memory) { cudaFree(memory); }  // expect: api-error warning "callback"

SCENARIO(a_callback_calls_cuda) { cudaLaunchHostFunc(nullptr, free_it, zeros(4)); }

SCENARIO(the_host_reads_what_a_callback_writes) {
  int* data = managed(1);
  cudaLaunchHostFunc(new_stream(), add_ten, data);
  CHECK(*data == 10);  // expect: race "may not have written yet"
}

SCENARIO(the_host_reads_a_result_in_ordinary_memory) {
  int sum = 0;
  cudaLaunchHostFunc(new_stream(), add_ten, &sum);
  CHECK(sum == 10);  // expect: race "may not have written yet"
}

SCENARIO(a_loop_reuses_its_callbacks_data) {
  int number = 0;
  const cudaStream_t stream = new_stream();
  for (int i = 0; i < 3; ++i) {
    number = i;  // expect: race "may not have read yet"
    cudaLaunchHostFunc(stream, look, &number);
  }
  cudaStreamSynchronize(stream);
}

SCENARIO(a_loop_stores_the_same_data_again) {
  int number = 0;
  for (int i = 0; i < 3; ++i) {
    number = 7;  // expect: race warning "the same either way"
    cudaLaunchHostFunc(nullptr, look, &number);
  }
  cudaDeviceSynchronize();
}

SCENARIO(the_host_frees_a_callbacks_data) {
  int* number = new int(3);
  cudaLaunchHostFunc(nullptr, look, number);
  delete number;  // expect: race "frees"
}

SCENARIO(a_callback_is_no_wait_for_a_download) {
  int *host = pinned(4), *device = counting(4);
  const cudaStream_t stream = new_stream();
  cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, look, host);
  CHECK(host[3] == 3);  // expect: race "may not have filled yet"
}

SCENARIO(a_callback_is_no_wait_for_a_kernel) {
  int* data = managed(4);
  const cudaStream_t stream = new_stream();
  increment<<<1, 4, 0, stream>>>(data);
  cudaLaunchHostFunc(stream, look, data);
  CHECK(data[3] == 4);  // expect: race "may not have written yet"
}

__global__ void set_first(int* data) { data[0] = 1; }  // expect: race

SCENARIO(a_callback_orders_no_other_stream) {
  int *a = zeros(4), *b = counting(4);
  const cudaStream_t stream = new_stream();
  set_first<<<1, 1, 0, stream>>>(a);
  cudaLaunchHostFunc(stream, nothing, nullptr);
  cudaMemcpyAsync(b, a, 16, cudaMemcpyDeviceToDevice, new_stream());
}

SCENARIO(a_callback_in_the_default_stream_orders_the_blocking_ones) {
  int* data = zeros(4);
  const cudaStream_t first = new_stream(), second = new_stream();
  increment<<<1, 4, 0, first>>>(data);
  cudaLaunchHostFunc(nullptr, nothing, nullptr);
  increment<<<1, 4, 0, second>>>(data);
  CHECK(at(data, 0) == 2);
}

SCENARIO(a_later_kernel_is_in_another_stream) {
  int* data = managed(1);
  cudaLaunchHostFunc(new_stream(), add_ten, data);
  increment<<<1, 1, 0, new_stream()>>>(data);  // expect: race "the launch and the callback"
}

SCENARIO(a_later_upload_is_in_another_stream) {
  int *host = pinned(4), *device = zeros(4);
  cudaLaunchHostFunc(
      new_stream(), [](void* to) { std::memset(to, 1, 16); }, host);
  cudaMemcpyAsync(device, host, 16, cudaMemcpyHostToDevice, new_stream());  // expect: race "and the callback"
}

SCENARIO(two_streams_callbacks_share_managed_memory) {
  int* data = managed(1);
  cudaLaunchHostFunc(new_stream(), add_ten, data);
  cudaLaunchHostFunc(new_stream(), look, data);  // expect: race "a callback and the callback"
}

SCENARIO(two_streams_callbacks_keep_a_count_in_ordinary_memory) {
  int sum = 0;
  for (int i = 0; i < 2; ++i) cudaLaunchHostFunc(new_stream(), add_ten, &sum);
  cudaDeviceSynchronize();
  CHECK(sum == 20);
}

SCENARIO(streams_and_events_order_callbacks) {
  int *data = managed(2), *host = pinned(2), *device = zeros(2);
  const cudaStream_t first = new_stream(), second = new_stream();
  cudaEvent_t event;
  cudaEventCreate(&event);
  for (int i = 0; i < 3; ++i) {
    increment<<<1, 1, 0, first>>>(data);
    cudaLaunchHostFunc(first, add_ten, data);
    cudaLaunchHostFunc(first, add_ten, host);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
    increment<<<1, 1, 0, second>>>(data);
    cudaMemcpyAsync(device, host, 4, cudaMemcpyHostToDevice, second);
    data[1] = host[1] = i;
    cudaStreamSynchronize(second);
    CHECK(data[0] == 12 * (i + 1) && host[0] == 10 * (i + 1));
  }
  CHECK(at(device, 0) == 30);
}

// The heap gives the same blocks out again.
SCENARIO(callbacks_free_their_data_and_use_the_heap) {
  const auto use_and_free = [](void* number) {
    std::vector<int> copies(100, *static_cast<int*>(number));
    int* grown = static_cast<int*>(std::malloc(16));
    grown[0] = copies[99];
    std::free(std::realloc(grown, 4000));
    delete static_cast<int*>(number);
  };
  for (int i = 0; i < 20; ++i) {
    int* number = new int(i);
    cudaLaunchHostFunc(nullptr, look, number);
    cudaLaunchHostFunc(nullptr, use_and_free, number);
    for (const int size : {4, 100}) CHECK(std::vector<int>(size, i)[3] == i);
  }
  cudaDeviceSynchronize();
  CHECK(seen == 19);
}

SCENARIO(a_callback_uses_many_pages) {
  std::vector<int> numbers(1 << 18);
  cudaLaunchHostFunc(
      nullptr,
      [](void* all) {
        for (int& number : *static_cast<std::vector<int>*>(all)) ++number;
      },
      &numbers);
  CHECK(numbers[200000] == 1);  // expect: race
}

static int look_up(int index) {
  static const std::vector<int> table{5, 6, 7};
  static int offset = 0;
  static std::once_flag once;
  std::call_once(once, [] { offset = 10; });
  return table[index] + offset;
}

SCENARIO(a_callback_is_the_first_to_need_a_static_variable) {
  cudaLaunchHostFunc(
      nullptr, [](void*) { seen = look_up(1); }, nullptr);
  CHECK(look_up(1) == 16);
  CHECK(seen == 16);  // expect: race
}

SCENARIO(a_callback_copies_into_ordinary_memory) {
  static char text[64];
  cudaLaunchHostFunc(
      nullptr, [](void* from) { std::memcpy(text, from, std::strlen(static_cast<char*>(from))); },
      const_cast<char*>("done"));
  CHECK(text[3] == 'e');  // expect: race "may not have written yet"
}

SCENARIO(a_callback_and_the_host_both_print) {
  cudaLaunchHostFunc(
      nullptr, [](void* file) { std::fprintf(static_cast<std::FILE*>(file), "%s", "callback"); }, stdout);
  std::printf("%s", "host");
  __fpurge(stdout);
  cudaDeviceSynchronize();
}

static std::mutex held;
static void lock_it(void*) { const std::lock_guard lock(held); }  // expect: unsupported "mutex"

SCENARIO(a_callback_waits_for_the_lock_of_its_own_thread) {
  const std::lock_guard lock(held);
  cudaLaunchHostFunc(nullptr, lock_it, nullptr);
}

static thread_local int per_thread = 0;

static void use_own_memory(void*) {
  int local[64];
  for (int& number : local) add_ten(&(number = per_thread));
  per_thread = local[63];
}

SCENARIO(a_callback_has_its_own_stack_and_thread_local_variables) {
  cudaLaunchHostFunc(nullptr, use_own_memory, nullptr);
  [] { use_own_memory(nullptr); }();
  cudaDeviceSynchronize();
}

SCENARIO(a_callback_lets_go_of_a_shared_pointer) {
  const auto number = std::make_shared<int>(3);
  for (int i = 0; i < 3; ++i) {
    cudaLaunchHostFunc(
        nullptr, [](void* pointer) { delete static_cast<std::shared_ptr<int>*>(pointer); }, new auto(number));
  }
  cudaDeviceSynchronize();
}

template <class Signal, class Wait>
static void download_and_signal(Signal signal, Wait wait) {
  int *host = pinned(4), *device = counting(4, 2);
  const cudaStream_t stream = new_stream();
  cudaMemcpyAsync(host, device, 16, cudaMemcpyDeviceToHost, stream);
  cudaLaunchHostFunc(stream, add_ten, host);
  cudaLaunchHostFunc(
      stream, [](void* function) { (*static_cast<Signal*>(function))(); }, &signal);
  wait();
  CHECK(host[0] == 10 && host[3] == 6);
}

SCENARIO(a_callback_tells_the_host_that_a_copy_is_done) {
  volatile int flag = 0;
  download_and_signal([&] { flag = 5; }, [&] { CHECK(flag == 5); });
  std::atomic<int> count{0};
  download_and_signal([&] { count += 2; }, [&] { CHECK(count == 2); });
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  download_and_signal([&] { sem_post(&semaphore); }, [&] { sem_wait(&semaphore); });
  std::mutex mutex;
  int state = 0;
  download_and_signal([&] { std::lock_guard{mutex}, state = 5; }, [&] { std::lock_guard{mutex}, CHECK(state == 5); });
}

SCENARIO(the_host_polls_a_plain_flag) {
  bool done = false;
  download_and_signal([&] { done = true; }, [&] { CHECK(done); });  // expect: race warning
}
