// The few shapes that gridmark's charts are made of. Coordinates are pixels from the top left.
#pragma once

#include "report/html.h"

namespace gridmark::svg {

/// Colours that stay apart under every common kind of colour blindness.
constexpr const char *kBlue = "#0072b2", *kOrange = "#d55e00", *kGrey = "#777", *kFaint = "#e3e3e3";

struct Point {
  double x, y;
};

/// `description` is for those who cannot see it.
Html canvas(Point size, const std::string& description, const Html& content);
Html text(Point at, const std::string& words, const char* anchor, int angle = 0);
Html line(Point from, Point to, const char* colour);
Html box(Point corner, Point size, const char* colour);

}  // namespace gridmark::svg
