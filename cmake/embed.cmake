file(READ ${input} text)
file(WRITE ${output} "#include <string_view>
namespace vl::embedded {
static const char text[] = R\"embedded(${text})embedded\";
extern const std::string_view ${symbol};
const std::string_view ${symbol}(text, sizeof text - 1);
}
")
