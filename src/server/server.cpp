#include "server/server.hpp"
namespace vl { Command serve_command() { return {"serve", "STUDY", "", no_options}; } }
