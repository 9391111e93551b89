// RUN: -T lib_6_6 -Fo /dev/null
// The pragma has no use in the main file.
#pragma once
