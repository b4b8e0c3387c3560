// Operations that single and double precision share. The probe defines the tables that they name.
#pragma once

#include "operations.cuh"

#define ROUNDED(mode, type, T)                \
  PTX2("add" mode type, pairs, T, T, T);      \
  PTX2("sub" mode type, inexact, T, T, T);    \
  PTX2("mul" mode type, pairs, T, T, T);      \
  PTX2("div" mode type, pairs, T, T, T);      \
  PTX3("fma" mode type, triples, T, T, T, T); \
  PTX1("sqrt" mode type, singles, T, T);      \
  PTX1("rcp" mode type, singles, T, T)

#define UNROUNDED(type, T)               \
  PTX2("min" type, pairs, T, T, T);      \
  PTX2("max" type, pairs, T, T, T);      \
  PTX2("copysign" type, pairs, T, T, T); \
  PTX1("abs" type, singles, T, T);       \
  PTX1("neg" type, singles, T, T)

#define COMPARISONS(type, T)                                \
  PTX_COMPARE("setp.eq" type, pairs, T);                    \
  PTX_COMPARE("setp.ne" type, pairs, T);                    \
  PTX_COMPARE("setp.lt" type, pairs, T);                    \
  PTX_COMPARE("setp.le" type, pairs, T);                    \
  PTX_COMPARE("setp.gt" type, pairs, T);                    \
  PTX_COMPARE("setp.ge" type, pairs, T);                    \
  PTX_COMPARE("setp.equ" type, pairs, T);                   \
  PTX_COMPARE("setp.neu" type, pairs, T);                   \
  PTX_COMPARE("setp.ltu" type, pairs, T);                   \
  PTX_COMPARE("setp.leu" type, pairs, T);                   \
  PTX_COMPARE("setp.gtu" type, pairs, T);                   \
  PTX_COMPARE("setp.geu" type, pairs, T);                   \
  PTX_COMPARE("setp.num" type, pairs, T);                   \
  PTX_COMPARE("setp.nan" type, pairs, T);                   \
  PTX_PREDICATE("testp.finite" type, singles, T, "%1");     \
  PTX_PREDICATE("testp.infinite" type, singles, T, "%1");   \
  PTX_PREDICATE("testp.number" type, singles, T, "%1");     \
  PTX_PREDICATE("testp.notanumber" type, singles, T, "%1"); \
  PTX_PREDICATE("testp.normal" type, singles, T, "%1");     \
  PTX_PREDICATE("testp.subnormal" type, singles, T, "%1")

// Which NaN comes out, where one goes in.
#define NAN_PROPAGATION(type, T)         \
  PTX2("add.rn" type, nans, T, T, T);    \
  PTX2("sub.rn" type, nans, T, T, T);    \
  PTX2("mul.rn" type, nans, T, T, T);    \
  PTX2("div.rn" type, nans, T, T, T);    \
  PTX3("fma.rn" type, nans, T, T, T, T); \
  PTX2("min" type, nans, T, T, T);       \
  PTX2("max" type, nans, T, T, T)

// Each NaN in each of three places, with `other` in the remaining two.
inline Table one_nan_per_row(const Column& nans, u64 other) {
  return product({nans, {other}, {other}}) + product({{other}, nans, {other}}) + product({{other}, {other}, nans});
}
