#include "protocol.hpp"

#include <cstdio>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "replies.hpp"
#include "requests.hpp"

namespace oracle {
namespace {

using replies::put;
using requests::may;
using requests::need;

/// What a later request may leave out.
struct Last {
    Scenario scenario;
    bool has_world{};
    std::vector<MotionTable> tables;
};

template <class T> T needed(const Json& json, const char* key) {
    T value{};
    need({json}, key, value);
    return value;
}

template <class T> Json reply_of(const char* key, const T& value) {
    Json reply;
    put({reply}, key, value);
    return reply;
}

Json ok() { return reply_of("ok", Json::parse("true")); }

Json hello(const Port& port) {
    // In the order of their enums.
    static constexpr std::array offers{"keys", "objects", "motion_cases"};
    static constexpr std::array layers{"math", "shapes", "cells", "transition", "object", "motion"};
    Json reply;
    reply["protocol"] = "oracle/1";
    reply["supports"] = Json::list({"vector", "landblock", "same_world"});
    for (Offer offer : port.offers())
        reply["supports"].push(offers.at(static_cast<std::size_t>(offer)));
    if (port.only_resolves())
        reply["supports"].push("resolve_only");
    reply["layers"] = Json::list();
    for (Layer layer : port.layers())
        reply["layers"].push(layers.at(static_cast<std::size_t>(layer)));
    return reply;
}

Json load(Port& port, Last& last, const Json& request) {
    if (!last.has_world && !request["load"].find("world"))
        throw std::runtime_error("`load` has no world");
    // A bad request may leave half of one.
    last.has_world = false;
    need({request}, "load", last.scenario);
    last.has_world = true;
    port.load(last.scenario);
    return ok();
}

Json step(Port& port, const Frame& frame) {
    Json reply = reply_of("state", port.step(frame));
    for (const auto& [id, state] : port.objects())
        put({reply["objects"]}, Json::hex(id).as_text().c_str(), state);
    return reply;
}

Json answer(Port& port, Last& last, const Json& request) {
    if (request.find("step"))
        return step(port, needed<Frame>(request, "step"));
    if (request.find("tick"))
        return reply_of("motion", port.tick(needed<MotionInput>(request, "tick")));
    if (request.find("load"))
        return load(port, last, request);
    if (const Json* motion = request.find("load_motion")) {
        may({*motion}, "tables", last.tables);
        port.load_motion(needed<MotionCase>(*motion, "header"), last.tables);
        return ok();
    }
    if (const Json* vector = request.find("vector"))
        return reply_of("out", port.call(needed<Hex>(*vector, "address"), (*vector)["in"]));
    if (const Json* landblock = request.find("landblock"))
        return reply_of("registered", port.landblock(needed<Hex>(*landblock, "id")));
    if (request.find("hello"))
        return hello(port);
    throw Unsupported("this request");
}

Json answer_line(Port& port, Last& last, const std::string& line) {
    try {
        return answer(port, last, Json::parse(line));
    } catch (const Unsupported& what) {
        return reply_of("unsupported", what.what());
    } catch (const std::exception& error) {
        return reply_of("failed", error.what());
    } catch (...) {
        return reply_of("failed", "the port threw something that is not a std::exception");
    }
}

bool read_line(std::string& line) {
    line.clear();
    for (int letter; (letter = std::getchar()) != EOF;) {
        if (letter == '\n')
            return true;
        line += static_cast<char>(letter);
    }
    return !line.empty();
}

} // namespace

int serve(Port& port) {
#ifdef _WIN32
    // Text mode would change the ends of lines, and stop at a Ctrl-Z.
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
#endif
    Last last;
    for (std::string line; read_line(line);) {
        // The first newline ends any line that the port has begun to print. The oracle passes over
        // that one, and over blank ones.
        const std::string reply = '\n' + answer_line(port, last, line).dump() + '\n';
        if (std::fputs(reply.c_str(), stdout) == EOF || std::fflush(stdout) == EOF)
            return 1;
    }
    return std::ferror(stdin) ? 1 : 0;
}

} // namespace oracle
