#include "driver/host_connection.hpp"
