#pragma once

#include "common/store/capture_files.h"
