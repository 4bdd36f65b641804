#pragma once
extern float tune_values[32];
#define TUNE(i, v) (tune_values[i] != 0 ? tune_values[i] : (v))
