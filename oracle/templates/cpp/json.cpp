#include "json.hpp"

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

namespace oracle {
namespace {

/// The oracle's own limit. The game's BSP trees nest deeply.
constexpr int max_depth = 256;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

template <class T> bool parse_integer(std::string_view text, T& number, int base) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number, base);
    return result.ec == std::errc() && result.ptr == end;
}

/// Respells 1.25e3 as 125e1, which `strtod` reads alike in every locale. `from_chars` would need no
/// such help, but many C++17 libraries have it only for integers.
std::string without_point(const std::string& number) {
    const std::size_t point = number.find('.');
    if (point == std::string::npos)
        return number;
    std::size_t end = point + 1;
    while (is_digit(number[end]))
        ++end;
    // As a double, an absurd exponent cannot overflow.
    const double given = end < number.size() ? std::strtod(&number[end + 1], nullptr) : 0;
    const double exponent = given - static_cast<double>(end - point - 1);
    const int bounded = static_cast<int>(exponent > 1e9 ? 1e9 : exponent < -1e9 ? -1e9 : exponent);
    std::string digits(number, 0, end);
    return digits.erase(point, 1) + 'e' + std::to_string(bounded);
}

/// By the bits, since a port that is built with fast maths may take every number for finite.
const char* name_if_not_finite(double number) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    if (((bits >> 52) & 0x7FF) != 0x7FF)
        return nullptr;
    return (bits << 12) != 0 ? "NaN" : (bits >> 63) != 0 ? "-Infinity" : "Infinity";
}

void append_quoted(std::string& out, const std::string& text) {
    out += '"';
    for (char letter : text) {
        if (static_cast<unsigned char>(letter) < 0x20) {
            out += letter < 0x10 ? "\\u000" : "\\u001";
            out += "0123456789abcdef"[letter & 0xF];
            continue;
        }
        if (letter == '"' || letter == '\\')
            out += '\\';
        out += letter;
    }
    out += '"';
}

void append_utf8(std::string& out, std::uint32_t code) {
    static constexpr std::uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(leads[more] | (code >> (6 * more)));
    while (more-- > 0)
        out += static_cast<char>(0x80 | ((code >> (6 * more)) & 0x3F));
}

} // namespace

class Json::Parser {
public:
    explicit Parser(std::string_view text)
        : start(text.data()), at(start), end(start + text.size()) {}

    Json whole() {
        Json json;
        value(json, 0);
        skip_space();
        if (at != end)
            fail("expected nothing more");
        return json;
    }

private:
    const char *start, *at, *end;

    [[noreturn]] void fail(const std::string& cause) const {
        throw std::runtime_error("bad JSON at byte " + std::to_string(at - start) + ": " + cause);
    }

    bool take(char letter) {
        if (at == end || *at != letter)
            return false;
        ++at;
        return true;
    }

    bool take_word(std::string_view word) {
        if (std::string_view(at, static_cast<std::size_t>(end - at)).substr(0, word.size()) != word)
            return false;
        at += word.size();
        return true;
    }

    void skip_space() {
        while (at != end && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n'))
            ++at;
    }

    bool take_mark(char mark) {
        skip_space();
        return take(mark);
    }

    void value(Json& json, int depth) {
        skip_space();
        const char* first = at;
        if (take('{') || take('[')) {
            if (depth == max_depth)
                fail("it nests more than " + std::to_string(max_depth) + " levels");
            json.kind_ = *first == '{' ? Kind::Object : Kind::List;
            members(json, depth + 1);
        } else if (take('"')) {
            json.kind_ = Kind::Text;
            quoted(json.text_);
        } else if (take('-') || (at != end && is_digit(*at))) {
            number();
            json.kind_ = Kind::Number;
            json.text_.assign(first, static_cast<std::size_t>(at - first));
        } else if (take_word("true") || take_word("false")) {
            json.kind_ = Kind::Boolean;
            json.text_ = *first == 't' ? "true" : "false";
        } else if (!take_word("null")) {
            fail("expected a value");
        }
    }

    void members(Json& json, int depth) {
        const bool has_keys = json.kind_ == Kind::Object;
        const char close = has_keys ? '}' : ']';
        if (take_mark(close))
            return;
        // Most are short, and growing is slow in a build that is not optimised.
        json.items_.reserve(4);
        json.keys_.reserve(has_keys ? 4 : 0);
        do {
            if (has_keys) {
                if (!take_mark('"'))
                    fail("expected a key");
                quoted(json.keys_.emplace_back());
                if (!take_mark(':'))
                    fail("expected a colon");
            }
            value(json.items_.emplace_back(), depth);
        } while (take_mark(','));
        if (!take(close))
            fail(std::string("expected a comma or ") + close);
    }

    void digits() {
        if (at == end || !is_digit(*at))
            fail("expected a digit");
        while (at != end && is_digit(*at))
            ++at;
    }

    void number() {
        if (!take('0'))
            digits();
        if (take('.'))
            digits();
        if (take('e') || take('E')) {
            if (!take('+'))
                take('-');
            digits();
        }
    }

    void quoted(std::string& text) {
        while (!take('"')) {
            if (at == end || static_cast<unsigned char>(*at) < 0x20)
                fail("expected a closing quote");
            if (take('\\'))
                escape(text);
            else
                text += *at++;
        }
    }

    void escape(std::string& text) {
        for (const char* pair : {"\"\"", "\\\\", "//", "b\b", "f\f", "n\n", "r\r", "t\t"}) {
            if (take(pair[0])) {
                text += pair[1];
                return;
            }
        }
        std::uint32_t code = code_unit();
        if ((code & 0xF800) == 0xD800) {
            const std::uint32_t low = code < 0xDC00 && take('\\') ? code_unit() : 0;
            if ((low & 0xFC00) != 0xDC00)
                fail("half of a surrogate pair");
            code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
        }
        append_utf8(text, code);
    }

    std::uint32_t code_unit() {
        std::uint32_t unit = 0;
        if (!take('u') || end - at < 4 || !parse_integer({at, 4}, unit, 16))
            fail("an unknown escape");
        at += 4;
        return unit;
    }
};

Json::Json() = default;
Json::Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
Json::Json(bool flag) : Json(Kind::Number, flag ? "1" : "0") {}
Json::Json(float number) : Json(real(number, std::numeric_limits<float>::max_digits10)) {}
Json::Json(double number) : Json(real(number, std::numeric_limits<double>::max_digits10)) {}
Json::Json(const char* text) : Json(text ? Kind::Text : Kind::Null, text ? text : "") {}
Json::Json(std::string text) : Json(Kind::Text, std::move(text)) {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
    kind_ = other.kind_;
    text_.swap(other.text_);
    keys_.swap(other.keys_);
    items_.swap(other.items_);
    return *this;
}

Json Json::real(double number, int digits) {
    if (const char* name = name_if_not_finite(number))
        return name;
    char printed[48];
    std::snprintf(printed, sizeof printed, "%.*g", digits, number);
    // The locale's decimal point may be anything, and of several bytes.
    const std::size_t point = std::strspn(printed, "-0123456789");
    std::string text(printed, point);
    const char* rest = printed + point + std::strcspn(printed + point, "0123456789e");
    if (*rest != 'e')
        text += *rest ? "." : ".0";
    return Json(Kind::Number, text + rest);
}

Json Json::hex(std::uint32_t bits) {
    char text[16];
    std::snprintf(text, sizeof text, "0x%08lX", static_cast<unsigned long>(bits));
    return text;
}

Json Json::list(std::initializer_list<Json> items) {
    Json json(Kind::List, "");
    for (const Json& item : items)
        json.push(item);
    return json;
}

Json Json::object() { return Json(Kind::Object, ""); }

Json Json::parse(std::string_view text) { return Parser(text).whole(); }

std::string Json::dump() const {
    std::string out;
    dump_to(out);
    return out;
}

void Json::dump_to(std::string& out) const {
    if (kind_ == Kind::Text) {
        append_quoted(out, text_);
    } else if (kind_ == Kind::List || kind_ == Kind::Object) {
        out += kind_ == Kind::List ? '[' : '{';
        for (std::size_t index = 0; index < items_.size(); ++index) {
            if (index > 0)
                out += ',';
            if (kind_ == Kind::Object) {
                append_quoted(out, keys_[index]);
                out += ':';
            }
            items_[index].dump_to(out);
        }
        out += kind_ == Kind::List ? ']' : '}';
    } else {
        out += is_null() ? "null" : text_.c_str();
    }
}

void Json::expected(const std::string& what) const {
    const std::string found = kind_ == Kind::List     ? "a list of " + std::to_string(items_.size())
                              : kind_ == Kind::Object ? "an object"
                                                      : dump();
    throw std::runtime_error("expected " + what + ", not " + found);
}

bool Json::as_flag() const {
    if (kind_ == Kind::Boolean)
        return text_ == "true";
    if (kind_ != Kind::Number || (text_ != "0" && text_ != "1"))
        expected("0 or 1");
    return text_ == "1";
}

std::int64_t Json::as_integer() const {
    std::int64_t number = 0;
    if (kind_ != Kind::Number || !parse_integer(text_, number, 10))
        expected("an integer");
    return number;
}

std::uint32_t Json::as_hex() const {
    std::uint32_t bits = 0;
    if (!is_text() || text_.compare(0, 2, "0x") != 0 || !parse_integer(text_.substr(2), bits, 16))
        expected("32 bits in hex");
    return bits;
}

template <class Real> Real Json::as_real(Real (*convert)(const char*, char**)) const {
    if (kind_ == Kind::Number) {
        const Real number = convert(without_point(text_).c_str(), nullptr);
        if (name_if_not_finite(number))
            expected("a number that fits in " + std::to_string(8 * sizeof number) + " bits");
        return number;
    }
    if (text_ != "NaN" && text_ != "Infinity" && text_ != "-Infinity")
        expected("a number");
    return convert(text_.c_str(), nullptr);
}

float Json::as_float() const { return as_real<float>(std::strtof); }

double Json::as_double() const { return as_real<double>(std::strtod); }

const std::string& Json::as_text() const {
    if (!is_text())
        expected("a string");
    return text_;
}

const std::vector<Json>& Json::items() const {
    if (kind_ != Kind::List)
        expected("a list");
    return items_;
}

const std::vector<Json>& Json::items(std::size_t count) const {
    if (kind_ != Kind::List || items_.size() != count)
        expected("a list of " + std::to_string(count));
    return items_;
}

void Json::push(Json item) {
    if (!is_null() && kind_ != Kind::List)
        expected("a list");
    kind_ = Kind::List;
    items_.emplace_back(std::move(item));
}

const std::vector<std::string>& Json::keys() const {
    if (kind_ != Kind::Object)
        expected("an object");
    return keys_;
}

std::size_t Json::index_of(std::string_view key) const {
    const std::string* names = keys().data();
    const std::size_t count = keys_.size(), length = key.size();
    std::size_t index = 0;
    while (index < count && (names[index].size() != length || names[index] != key))
        ++index;
    return index;
}

const Json* Json::find(std::string_view key) const {
    const std::size_t index = index_of(key);
    return index == items_.size() || items_[index].is_null() ? nullptr : &items_[index];
}

const Json& Json::operator[](std::string_view key) const {
    const std::size_t index = index_of(key);
    if (index == items_.size())
        throw std::runtime_error("`" + std::string(key) + "` is missing");
    return items_[index];
}

Json& Json::operator[](std::string_view key) {
    if (is_null())
        kind_ = Kind::Object;
    const std::size_t index = index_of(key);
    if (index < items_.size())
        return items_[index];
    keys_.emplace_back().assign(key);
    return items_.emplace_back();
}

} // namespace oracle
