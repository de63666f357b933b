#pragma once

#include "imqitm.hpp"

#include <atomic>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

/// Text that ends at its first null, and can stand wherever a `char*` does.
class ImqString : public ImqItem {
public:
    ImqString() = default;
    ImqString(char c) : storage_(1, c) {}
    ImqString(const char* text) : storage_(text != nullptr ? text : "") {}
    /// A null among the bytes becomes a full stop.
    ImqString(const void* buffer, size_t length) { pasteIn(buffer, length); }

    /// The text of a fixed field, without its trailing blanks.
    static ImqString ofField(const MQCHAR* field, size_t length);
    template <size_t length>
    static ImqString ofField(const MQCHAR (&field)[length]) {
        return ofField(field, length);
    }
    /// Fills the destination, with `pad` after the text. False if the text was cut.
    static ImqBoolean copy(char* destination, size_t length, const char* source, char pad = 0);

    /// Replaces the message's data, and sets its format to MQFMT_STRING.
    ImqBoolean copyOut(ImqMessage& msg) override;
    /// Takes the message's unread data, up to and with its first null.
    ImqBoolean pasteIn(ImqMessage& msg) override;

    /// Never null.
    operator char*() const { return writable().data(); }
    char& operator[](size_t offset) const { return writable()[offset]; }
    /// A part of the text. A length of 0 means all the rest.
    ImqString operator()(size_t offset, size_t length = 1) const;

    ImqString& operator+=(char c) { return append({&c, 1}); }
    ImqString& operator+=(const char* text) { return append(text != nullptr ? text : ""); }
    ImqString& operator+=(const ImqString& string) { return append(string.view()); }
    ImqString& operator+=(double number) { return append(std::to_string(number)); }
    ImqString& operator+=(long number) { return append(std::to_string(number)); }
    ImqString& operator+=(int number) { return append(std::to_string(number)); }
    template <class Tail>
    ImqString operator+(const Tail& tail) const {
        return ImqString(*this) += tail;
    }
    friend ImqString operator+(const char* head, const ImqString& tail) {
        return ImqString(head) += tail;
    }

    /// Negative, zero or positive, as this sorts before, with or after the other.
    short compare(const ImqString& string) const;

    ImqBoolean copyOut(char* buffer, size_t length, char pad = 0);
    /// These read the first number or token, and give how many characters that took, or else 0.
    size_t copyOut(long& number) const;
    size_t copyOut(ImqString& token, char separator = ' ') const;
    /// Without this overload, a token would do as well for the buffer above.
    size_t copyOut(ImqString& token, char separator) {
        return std::as_const(*this).copyOut(token, separator);
    }
    /// As `copyOut`, and those characters are removed.
    size_t cutOut(long& number) { return removeFirst(copyOut(number)); }
    size_t cutOut(ImqString& token, char separator = ' ');

    ImqBoolean find(const ImqString& string) const;
    /// Looks from `offset` on, and sets that to the place found.
    ImqBoolean find(const ImqString& string, size_t& offset) const;
    size_t length() const { return view().size(); }

    /// These append. The format is printf's, for one double.
    ImqBoolean pasteIn(double number, const char* format = "%f");
    ImqBoolean pasteIn(long number);
    ImqBoolean pasteIn(const void* buffer, size_t length);
    /// Takes the text of a fixed field, which ends at a null if it has one.
    ImqBoolean set(const char* buffer, size_t length);

    /// The bytes that may be written through the pointer, the final null among them.
    size_t storage() const { return storage_.size() + 1; }
    /// Fails if the text would not fit.
    ImqBoolean setStorage(size_t length);

    /// These give how many characters they removed.
    size_t stripLeading(char c = ' ');
    size_t stripTrailing(char c = ' ');
    /// Changes only the letters of ASCII.
    ImqString upperCase() const;

protected:
    ImqBoolean assign(const ImqString& string) { return set(string, string.length()); }

private:
    /// Says that the text fills the storage and no pointer to it is out, so that it need not be
    /// measured. Atomic, because a const object changes it and threads may share a constant.
    struct Full {
        Full() = default;
        Full(const Full& /*other*/) {}
        Full& operator=(const Full& /*other*/) { // NOLINT(cert-oop54-cpp)
            value = false;
            return *this;
        }
        ~Full() = default;
        std::atomic<bool> value = false;
    };

    std::string_view view() const {
        return isFull_.value ? std::string_view(storage_) : storage_.c_str();
    }
    std::string& writable() const {
        isFull_.value.store(false, std::memory_order_relaxed);
        return storage_;
    }
    ImqString& append(std::string_view text);
    size_t removeFirst(size_t count);

    mutable std::string storage_; // A const object, too, lends it for writing.
    mutable Full isFull_;
};

/// `bool` for an ImqString and any text, which would otherwise be compared as two pointers.
template <class A, class B>
using ImqComparison =
    std::enable_if_t<(std::is_base_of_v<ImqString, A> ||
                      std::is_base_of_v<ImqString, B>)&&std::is_convertible_v<A, const char*> &&
                         std::is_convertible_v<B, const char*>,
                     bool>;

template <class A, class B>
ImqComparison<A, B> operator==(const A& a, const B& b) {
    return ImqString(a).compare(b) == 0;
}
template <class A, class B>
ImqComparison<A, B> operator<(const A& a, const B& b) {
    return ImqString(a).compare(b) < 0;
}
template <class A, class B>
ImqComparison<A, B> operator!=(const A& a, const B& b) {
    return !(a == b);
}
template <class A, class B>
ImqComparison<A, B> operator>(const A& a, const B& b) {
    return b < a;
}
template <class A, class B>
ImqComparison<A, B> operator<=(const A& a, const B& b) {
    return !(b < a);
}
template <class A, class B>
ImqComparison<A, B> operator>=(const A& a, const B& b) {
    return !(a < b);
}
