#include "imqrfh.hpp"

#include "imqmsg.hpp"

#include <array>
#include <cstring>

namespace {

/// Where one of the strings after an MQRMH is, counted from the start of that.
struct Place {
    MQLONG MQRMH::*offset;
    MQLONG MQRMH::*length;
};

constexpr std::array<Place, 4> places = {{
    {&MQRMH::SrcEnvOffset, &MQRMH::SrcEnvLength},
    {&MQRMH::SrcNameOffset, &MQRMH::SrcNameLength},
    {&MQRMH::DestEnvOffset, &MQRMH::DestEnvLength},
    {&MQRMH::DestNameOffset, &MQRMH::DestNameLength},
}};

bool holdsItsStrings(const MQRMH& header) {
    for (const Place& place : places) {
        const MQLONG offset = header.*place.offset;
        const MQLONG length = header.*place.length;
        if (length != 0 && (length < 0 || offset < 0 || length > header.StrucLength - offset)) {
            return false;
        }
    }
    return true;
}

} // namespace

ImqBoolean ImqReferenceHeader::copyOut(ImqMessage& msg) {
    if (!describe(msg, linkOf(omqrmh))) {
        return false;
    }
    std::string bytes(sizeof omqrmh, '\0');
    const auto strings = this->strings();
    for (size_t i = 0; i < places.size(); ++i) {
        omqrmh.*places[i].offset = static_cast<MQLONG>(bytes.size());
        omqrmh.*places[i].length = static_cast<MQLONG>(strings[i]->length());
        bytes += static_cast<const char*>(*strings[i]);
    }
    bytes.append(-bytes.size() % sizeof(MQLONG), ' '); // What follows must be aligned.
    omqrmh.StrucLength = static_cast<MQLONG>(bytes.size());
    omqrmh.Flags = headerFlags();
    std::memcpy(bytes.data(), &omqrmh, sizeof omqrmh);
    return prepend(msg, MQFMT_REF_MSG_HEADER, bytes.data(), bytes.size());
}

ImqBoolean ImqReferenceHeader::pasteIn(ImqMessage& msg) {
    MQRMH header{};
    if (!peek(msg, MQFMT_REF_MSG_HEADER, MQRMH_STRUC_ID, &header, sizeof header)) {
        return false;
    }
    const auto length = static_cast<size_t>(header.StrucLength);
    if (length < sizeof header || length > msg.dataLength() || !holdsItsStrings(header)) {
        return fail(MQRC_STRUC_LENGTH_ERROR);
    }
    omqrmh = header;
    const auto strings = this->strings();
    for (size_t i = 0; i < places.size(); ++i) {
        const auto size = static_cast<size_t>(header.*places[i].length);
        strings[i]->set(size != 0 ? msg.dataPointer() + header.*places[i].offset : "", size);
    }
    setHeaderFlags(header.Flags);
    skip(msg, linkOf(omqrmh), length);
    return true;
}
