#pragma once
#include <deque>
#include <iostream>
#include <list>
#include <map>
#include <queue>
#include <set>

#include "calib3d.hpp"
#include "dnn.hpp"
#include "highgui.hpp"
#include "imgproc.hpp"
#include "objdetect.hpp"
#include "photo.hpp"
#include "video.hpp"
