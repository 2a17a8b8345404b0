#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <future>

#include "app/interface.hpp"
#include "app/request.hpp"
#include "bridge.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "table/arrow_export.hpp"

namespace vl::python {

void run_released(const std::function<void(const Context&)>& work, int threads, std::uint64_t seed, nb::handle watch) {
  Activity activity;
  auto outcome = std::async(std::launch::async, [&] {
    activity.run([&](Context context) {
      context.seed = seed;
      with_threads(threads, [&] { work(context); });
    });
  });
  try {
    for (bool is_done = false; !is_done;) {
      {
        const nb::gil_scoped_release released;
        is_done = outcome.wait_for(std::chrono::milliseconds(100)) == std::future_status::ready;
      }
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      const Activity::State state = activity.state();
      if (!watch.is_none()) watch(state.task, state.done, state.total, state.warnings);
    }
  } catch (...) {
    activity.cancel();
    const nb::gil_scoped_release released;
    outcome.wait();
    throw;
  }
  outcome.get();
}

namespace {

using namespace nb::literals;

nb::capsule arrow_stream(const Table& table, const nb::object& /*requested_schema*/) {
  auto stream = std::make_unique<ArrowArrayStream>();
  export_to_arrow(table, stream.get());
  return {stream.release(), "arrow_array_stream", [](void* held) noexcept {
            const std::unique_ptr<ArrowArrayStream> owned(static_cast<ArrowArrayStream*>(held));
            if (owned->release != nullptr) owned->release(owned.get());
          }};
}

std::pair<nb::bytes, std::optional<Table>> run(std::string command, std::vector<std::string> operands, Settings options,
                                               Settings defaults, nb::handle watch, nb::handle delegate,
                                               std::size_t delegate_threads) {
  Request request{.command = std::move(command),
                  .operands = std::move(operands),
                  .options = std::move(options),
                  .defaults = {{.general = std::move(defaults)}}};
  request.encoder.delegate_threads = delegate_threads;
  if (!delegate.is_none()) {
    request.encoder.delegate = [delegate](const Encoder& encoder, std::span<const std::string_view> texts) {
      const std::string digest = encoder.digest().hex();
      const nb::gil_scoped_acquire held;
      const nb::object vectors = delegate(encoder.model().pinned_name(), encoder.precision(), encoder.model().prefix,
                                          digest, std::vector(texts.begin(), texts.end()));
      Matrix matrix = grid_of(nb::cast<Input<float, 2>>(vectors));
      if (matrix.rows() != texts.size() || matrix.columns() != encoder.dimensions())
        throw Error("the cluster gave vectors of the wrong shape", "Check its workers' version.");
      return matrix;
    };
  }
  Reply reply;
  run_released([&](const Context& context) { reply = run_request(request, context); }, 0, 0, watch);
  return {nb::bytes(reply.text.data(), reply.text.size()),
          reply.table.columns().empty() ? std::nullopt : std::optional(std::move(reply.table))};
}

void add_encoder(nb::module_& module) {
  nb::class_<Encoder>(module, "Encoder")
      .def(
          "__init__",
          [](Encoder* self, const Settings& settings, nb::handle watch) {
            EncoderOptions options;
            fields_of(options).apply(settings);
            run_released([&](const Context& context) { new (self) Encoder(options, context); }, 0, 0, watch);
          },
          "options"_a, "watch"_a.none())
      .def_prop_ro("dimensions", &Encoder::dimensions)
      .def_prop_ro("digest", [](const Encoder& self) { return self.digest().hex(); })
      .def(
          "encode",
          [](const Encoder& self, const std::vector<std::string>& texts, int threads, nb::handle watch) {
            Matrix vectors;
            run_released(
                [&](const Context& context) {
                  Progress progress(context, "Embedding", texts.size());
                  vectors = self.encode(std::vector<std::string_view>(texts.begin(), texts.end()), &progress);
                },
                threads, 0, watch);
            return array_of(std::move(vectors));
          },
          "texts"_a, "threads"_a, "watch"_a.none())
      .def("encode_tokens", [](const Encoder& self, const std::vector<std::string>& texts, const std::string& language,
                               int threads) {
        std::vector<Matrix> all;
        run_released(
            [&](const Context&) {
              all = self.encode_tokens(std::vector<std::string_view>(texts.begin(), texts.end()), language, nullptr);
            },
            threads);
        nb::list arrays;
        for (Matrix& tokens : all) arrays.append(array_of(std::move(tokens)));
        return arrays;
      });
}

void add_errors(nb::module_& module) {
  PyObject* const error = PyErr_NewExceptionWithDoc("verselens.Error", "A failure that is not the input's fault.",
                                                    PyExc_RuntimeError, nullptr);
  PyObject* const input_error =
      PyErr_NewExceptionWithDoc("verselens.InputError", "The input or the options are at fault.",
                                nb::make_tuple(nb::handle(error), nb::handle(PyExc_ValueError)).ptr(), nullptr);
  module.attr("Error") = nb::handle(error);
  module.attr("InputError") = nb::handle(input_error);
  static const std::array<PyObject*, 2> kinds{error, input_error};
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    const auto raise = [] {
      const Failure failure = current_failure();
      const nb::object text =
          nb::steal(PyUnicode_DecodeUTF8(failure.message.data(), std::ssize(failure.message), "replace"));
      PyErr_SetObject(kinds.at(failure.is_input ? 1 : 0), text.ptr());
    };
    try {
      std::rethrow_exception(thrown);
    } catch (const Error&) {
      raise();
    } catch (const std::filesystem::filesystem_error&) {
      raise();
    }
  });
}

}  // namespace
}  // namespace vl::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param): nanobind's macro.
  using namespace vl;
  using namespace vl::python;
  nb::set_leak_warnings(false);
  add_errors(module);
  nb::class_<Table>(module, "Table").def("__arrow_c_stream__", arrow_stream, "requested_schema"_a = nb::none());
  module.def("run", run, "command"_a, "operands"_a, "options"_a, "defaults"_a, "watch"_a.none(), "delegate"_a.none(),
             "delegate_threads"_a);
  module.def("interface", interface_json);
  module.def(
      "result",
      [](const std::string& study, const std::string& run_name, const std::string& analysis) {
        return result_json(Study(study, Study::Mode::open), run_name, analysis);
      },
      nb::call_guard<nb::gil_scoped_release>());
  add_encoder(module);
  add_blocks(module);
}
