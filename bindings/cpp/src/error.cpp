#include "imqerr.hpp"

#include "imqstr.hpp"

bool ImqError::setField(size_t word, MQCHAR* field, size_t length, const char* text) {
    ImqString trimmed = text;
    trimmed.stripTrailing();
    const bool fits = trimmed.length() <= length;
    overlongFields_[word] = !fits;
    return fits ? ImqString::copy(field, length, trimmed, ' ') : fail(MQRC_DATA_TRUNCATED);
}
