// Keys for an environment's configuration entries.
#pragma once

static const char* const kOrtEnvAllowVirtualDevices = "allow_virtual_devices";
