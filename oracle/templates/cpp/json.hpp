// JSON, as the protocol spells it. You meet it only in function vectors and in a tick's `calls`.
//
// It is no library's, since this folder must build with no download, and quickly. Also, the usual
// ones read a number as a double, and a float made of that is rounded twice.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace oracle {

/// To read: `input["this"]["radius"].as_float()`. To write: `out["this"]["radius"] = 0.5f`.
/// To read what is absent, or of another kind, throws `std::runtime_error`.
class Json {
public:
    /// Null.
    Json();
    /// A flag: 0 or 1.
    Json(bool flag);
    Json(float number);
    Json(double number);
    Json(const char* text);
    Json(std::string text);
    template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    Json(T number) : Json(Kind::Number, std::to_string(number)) {}
    template <std::size_t N> Json(const std::array<float, N>& numbers) : Json(list()) {
        for (float number : numbers)
            push(number);
    }
    /// Or else any pointer would pass for a flag.
    Json(const void*) = delete;

    // These are in json.cpp, so that your own file compiles sooner.
    Json(const Json&);
    Json(Json&&) noexcept;
    /// By value, so that it may be given a part of itself.
    Json& operator=(Json other) noexcept;
    ~Json();

    /// An id, or a set of bits.
    static Json hex(std::uint32_t bits);
    static Json list(std::initializer_list<Json> items = {});
    static Json object();
    static Json parse(std::string_view text);
    std::string dump() const;

    bool is_null() const { return kind_ == Kind::Null; }
    bool is_text() const { return kind_ == Kind::Text; }
    bool as_flag() const;
    std::int64_t as_integer() const;
    std::uint32_t as_hex() const;
    float as_float() const;
    double as_double() const;
    const std::string& as_text() const;
    /// A vector is `as_floats<3>()`, and a plane or a quaternion `as_floats<4>()`.
    template <std::size_t N> std::array<float, N> as_floats() const {
        const std::vector<Json>& given = items(N);
        std::array<float, N> numbers{};
        for (std::size_t index = 0; index < N; ++index)
            numbers[index] = given[index].as_float();
        return numbers;
    }

    /// Of a list.
    const std::vector<Json>& items() const;
    /// Of a list that must have this many.
    const std::vector<Json>& items(std::size_t count) const;
    /// Adds to a list. Null becomes one.
    void push(Json item);

    /// Of an object.
    const std::vector<std::string>& keys() const;
    /// A field, or `nullptr` if it is absent or null.
    const Json* find(std::string_view key) const;
    const Json& operator[](std::string_view key) const;
    /// Adds the field if it is absent, which ends references to the others. Null becomes an object.
    Json& operator[](std::string_view key);

private:
    enum class Kind { Null, Boolean, Number, Text, List, Object };
    class Parser;

    Json(Kind kind, std::string text);
    [[noreturn]] void expected(const std::string& what) const;
    template <class Real> Real as_real(Real (*convert)(const char*, char**)) const;
    static Json real(double number, int digits);
    std::size_t index_of(std::string_view key) const;
    void dump_to(std::string& out) const;

    Kind kind_ = Kind::Null;
    /// A number stays as it was spelt until its width is known.
    std::string text_;
    std::vector<std::string> keys_;
    std::vector<Json> items_;
};

} // namespace oracle
