// Windows, keys and the mouse.
#pragma once
#include "imgcodecs.hpp"
#include "videoio.hpp"

namespace cv {
enum MouseEventFlags { EVENT_FLAG_LBUTTON = 1, EVENT_FLAG_RBUTTON, EVENT_FLAG_CTRLKEY = 8, EVENT_FLAG_SHIFTKEY = 16, EVENT_FLAG_ALTKEY = 32 };
enum MouseEventTypes {
  EVENT_LBUTTONDBLCLK, EVENT_LBUTTONDOWN, EVENT_LBUTTONUP, EVENT_MBUTTONDOWN, EVENT_MBUTTONUP, EVENT_MOUSEMOVE, EVENT_MOUSEWHEEL,
  EVENT_RBUTTONDBLCLK, EVENT_RBUTTONDOWN, EVENT_RBUTTONUP
};
enum WindowFlags { WINDOW_AUTOSIZE, WINDOW_FREERATIO, WINDOW_FULLSCREEN, WINDOW_GUI_EXPANDED, WINDOW_GUI_NORMAL, WINDOW_KEEPRATIO, WINDOW_NORMAL };
enum WindowPropertyFlags { WND_PROP_AUTOSIZE, WND_PROP_FULLSCREEN, WND_PROP_TOPMOST, WND_PROP_VISIBLE };
typedef void (*MouseCallback)(int, int, int, int, void*), (*TrackbarCallback)(int, void*);

int createTrackbar(const String&, const String&, int*, int, TrackbarCallback = nullptr, void* = nullptr),
    getTrackbarPos(const String&, const String&), pollKey(), startWindowThread(), waitKey(int = 0), waitKeyEx(int = 0);
double getWindowProperty(const String&, int);
Rect selectROI(const String&, InputArray, bool = true, bool = false), selectROI(InputArray, bool = true, bool = false);
void destroyAllWindows(), destroyWindow(const String&), imshow(const String&, InputArray), moveWindow(const String&, int, int),
    namedWindow(const String&, int = WINDOW_AUTOSIZE), resizeWindow(const String&, const Size&), resizeWindow(const String&, int, int),
    setMouseCallback(const String&, MouseCallback, void* = nullptr), setTrackbarPos(const String&, const String&, int),
    setWindowProperty(const String&, int, double), setWindowTitle(const String&, const String&);
}  // namespace cv
