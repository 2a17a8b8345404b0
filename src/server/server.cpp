#include "server/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <future>
#include <random>

#include "app/interface.hpp"
#include "app/registry.hpp"
#include "app/report/report.hpp"
#include "app/tables.hpp"
#include "core/error.hpp"
#include "server/explorer.hpp"
#include "server/http.hpp"
#include "server/jobs.hpp"
#include "server/uploads.hpp"
#include "study/decisions.hpp"
#include "table/print.hpp"

namespace vl {
namespace embedded {
extern const std::string_view plotly_js, report_css, index_html, app_css, api_js, forms_js, data_page_js,
    result_page_js, songs_js, app_js;
}  // namespace embedded

namespace {

using nlohmann::json;

Settings settings_in(const json& options) {
  Settings settings;
  for (const auto& [name, value] : options.items()) {
    std::vector<std::string>& texts = settings[name];
    for (const json& one : value.is_array() ? value : json::array({value}))
      texts.push_back(one.is_string() ? one.get<std::string>() : one.dump());
  }
  return settings;
}

/// Removes a file when it goes.
struct Temporary {
  Path path;
  ~Temporary() {
    std::error_code ignored;
    remove(path, ignored);
  }
};

class WebApp {
 public:
  explicit WebApp(const Arguments& arguments)
      : arguments_(&arguments),
        study_(arguments.operands[0], Study::Mode::open_or_create),
        explorer_(study_, arguments) {
    guard(server_);
    add_pages();
    add_questions();
    add_changes();
  }

  void serve(const Output& output) {
    constexpr const char* kLoopback = "127.0.0.1";
    server_.set_tcp_nodelay(true);
    // The library's default would let two servers share one port.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    const int port = arguments_->port == 0 ? server_.bind_to_any_port(kLoopback) : arguments_->port;
    if (port <= 0 || (arguments_->port != 0 && !server_.bind_to_port(kLoopback, port)))
      throw Error(fmt::format("cannot listen on port {}", arguments_->port),
                  "Another program may have it. Give another with --port, or 0 for any.");
    warm_up();
    output.text(fmt::format("Open http://{}:{}/ in a browser. Ctrl-C stops it.\n", kLoopback, port));
    server_.listen_after_bind();
  }

 private:
  void warm_up() {
    warming_ = std::async(std::launch::async, [this] { explorer_.warm_up(); });
  }

  /// With the options that `serve` itself was given.
  [[nodiscard]] Request request_for(const std::string& command, std::vector<std::string> operands) const {
    return {.command = command, .operands = std::move(operands), .defaults = arguments_->choices};
  }

  [[nodiscard]] Table table_from(const Request& request) const { return run_request(request, {}).table; }

  [[nodiscard]] Temporary scratch_file(const char* ending) const {
    return {upload_file(study_, fmt::format("{:08x}{}", std::random_device()(), ending))};
  }

  void add_pages() {
    using namespace embedded;
    const auto page = [&](const char* path, const char* type, std::string content) {
      server_.Get(path, [type, body = std::make_shared<const std::string>(std::move(content))](
                            const HttpIn&, HttpOut& out) { send(out, body, type); });
    };
    page("/", "text/html; charset=utf-8", std::string(index_html));
    page("/app.css", "text/css", fmt::format("{}{}", report_css, app_css));
    page("/plotly.js", "text/javascript; charset=utf-8", std::string(plotly_js));
    page("/app.js", "text/javascript; charset=utf-8",
         fmt::format("{}{}{}{}{}{}{}", viewer_script(), api_js, forms_js, data_page_js, result_page_js, songs_js,
                     app_js));
    page("/api/interface", "application/json", interface_json());
    for (const auto& [name, quotes] : {std::pair{"report.html", true}, {"report-without-lyrics.html", false}}) {
      server_.Get(std::string("/") + name, [this, name, quotes](const HttpIn&, HttpOut& out) {
        send_download(out, render_report(study_, arguments_->run, {.quotes_lyrics = quotes}), "text/html", name);
      });
    }
  }

  static void send_table(const HttpIn& in, HttpOut& out, const Table& table, const std::string& name) {
    if (in.get_param_value("format") != "csv" && !in.path.ends_with(".csv")) {
      send_text(out, printed(table, Format::json));
      return;
    }
    send_download(out, std::string(kExcelMark) + printed(table, Format::csv), "text/csv", name + ".csv");
  }

  void add_questions() {
    server_.Get("/api/study", [this](const HttpIn&, HttpOut& out) {
      json overview = explorer_.overview();
      overview["largest_upload"] = kLargestUpload;
      send_json(out, overview);
    });
    server_.Get("/api/results/:name", [this](const HttpIn& in, HttpOut& out) {
      send(out, explorer_.result(in.path_params.at("name")), "application/json");
    });
    server_.Get("/api/tables/:name", [this](const HttpIn& in, HttpOut& out) {
      Request request = request_for("table", {study_.folder(), in.path_params.at("name")});
      request.options["where"] = values_of(in, "where");
      if (in.has_param("run")) request.options["run"] = values_of(in, "run");
      const Table table = table_from(request);
      send_table(in, out, table, table_spec(request.operands[1]).name);
    });
    server_.Get("/api/verdicts.csv", [this](const HttpIn& in, HttpOut& out) {
      send_table(in, out, table_from(request_for("screen", {study_.folder()})), "verdicts");
    });
    server_.Get("/api/view/:name", [this](const HttpIn& in, HttpOut& out) {
      send_text(out, explorer_.view(in.path_params.at("name"), values_of(in, "where"), values_of(in, "songs")));
    });
    server_.Get("/api/ids",
                [this](const HttpIn& in, HttpOut& out) { send_json(out, explorer_.ids(values_of(in, "songs"))); });
    server_.Get("/api/songs", [this](const HttpIn& in, HttpOut& out) {
      send_text(out, explorer_.songs(in.get_param_value("query"), in.get_param_value("by"), values_of(in, "songs")));
    });
    server_.Get("/api/song",
                [this](const HttpIn& in, HttpOut& out) { send_json(out, explorer_.song(in.get_param_value("id"))); });
    server_.Get("/api/review", [this](const HttpIn&, HttpOut& out) { send_json(out, explorer_.review_queue()); });
    server_.Get("/api/preview", [this](const HttpIn& in, HttpOut& out) {
      send_json(out, preview(upload_file(study_, in.get_param_value("upload")), in.get_param_value("encoding")));
    });
    server_.Post("/api/screen", [this](const HttpIn& in, HttpOut& out) {
      send_json(out, explorer_.screen(json::parse(in.body).at("lyrics")));
    });
    server_.Post("/api/place", [this](const HttpIn& in, HttpOut& out) {
      const Temporary file = scratch_file(".json");
      write_file(
          file.path,
          {json{{"title", "Your song"}, {"lyrics", json::parse(in.body).at("lyrics").get<std::string>()}}.dump()});
      const Table placed = table_from(request_for("place", {study_.folder(), file.path}));
      send_text(out, table_json({.name = "placed"}, placed, placed.rows()));
    });
  }

  void add_changes() {
    server_.Post("/api/upload", [this](const HttpIn& in, HttpOut& out, const httplib::ContentReader& read) {
      const Path target = upload_file(study_, in.get_param_value("name"));
      if (in.is_multipart_form_data())
        throw InputError("an upload cannot be a form", "Send the file itself as the body.");
      const Temporary partial = scratch_file(".partial");
      const File file(partial.path, O_WRONLY | O_CREAT | O_EXCL);
      const bool is_whole = read([&](const char* data, std::size_t size) {
        file.write({data, size});
        return true;
      });
      if (!is_whole) throw InputError("the upload was cut short", "Try again.");
      rename(partial.path, target);
      send_json(out, {{"upload", target.filename().string()}});
    });
    server_.Post("/api/decisions", [this](const HttpIn& in, HttpOut& out) {
      const json body = json::parse(in.body);
      decide(study_, body.at("id"), body.at("verdict"), body.value("comment", ""));
      send_json(out, json::object());
    });
    server_.Get("/api/job", [this](const HttpIn&, HttpOut& out) { send_json(out, jobs_.state()); });
    server_.Post("/api/job", [this](const HttpIn& in, HttpOut& out) {
      start_job(json::parse(in.body));
      send_json(out, jobs_.state());
    });
    server_.Post("/api/job/cancel", [this](const HttpIn&, HttpOut& out) {
      jobs_.cancel();
      send_json(out, jobs_.state());
    });
  }

  /// An analysis keeps the model that it last had, and any vectors of the user's, unless `serve` names another.
  [[nodiscard]] Choices earlier_vectors(const std::string& analysis) const {
    Choices choices;
    const auto saved = SavedResult::find(study_.result_folder(arguments_->run.run, analysis));
    if (!saved || arguments_->run.encoder.model != "auto") return choices;
    const ResultManifest& manifest = saved->manifest();
    if (manifest.options.contains("vectors")) choices.general["vectors"] = {manifest.options.at("vectors")};
    if (manifest.model.empty()) return choices;
    choices.general["model"] = {manifest.model.at("source")};
    for (const char* name : {"precision", "prefix"}) choices.general[name] = {manifest.model.at(name)};
    return choices;
  }

  void start_job(const json& body) {
    const std::string command = body.at("command");
    const Path upload = body.contains("upload") ? upload_file(study_, body["upload"]) : Path();
    Request request = request_for(command, {study_.folder()});
    if (command == "import" || command == "analyze") {
      request.operands.assign(upload.empty() ? 0 : 1, upload);
      request.defaults.push_back({.general = {{"output", {study_.folder()}}}});
    } else if (command != "embed") {
      request.defaults.insert(request.defaults.begin(), earlier_vectors(make_analysis(command)->info().name));
    }
    request.options = settings_in(body.value("options", json::object()));
    request.is_remote = true;
    jobs_.start(std::move(request), [this, upload] {
      if (!upload.empty()) remove(upload);
      warm_up();
    });
  }

  const Arguments* arguments_;
  Study study_;
  Explorer explorer_;
  std::future<void> warming_;
  Jobs jobs_;
  httplib::Server server_;
};

void describe_serve(Fields& fields, Arguments& arguments) {
  fields.add("port", arguments.port, "On this machine's loopback address. 0 is any that is free.")
      .at_least(0)
      .at_most(65535);
  fields.add("policy", arguments.screen.policy, "For verdicts and the review queue.").placeholder("FILE.toml");
}

}  // namespace

Command serve_command() {
  return {"serve",
          "STUDY",
          "Starts the web app, on a study or on a new folder.",
          describe_serve,
          [](const Arguments& arguments, const Context&, const Output& output) { WebApp(arguments).serve(output); },
          {},
          false};
}

}  // namespace vl
