#pragma once

enum class Reach {
  read_file,
  read_file_past_the_signal,
  change_file,
  remove_file,
  connect,
  fork,
  shell,
  signal,
  descriptor,
  environment,
};
