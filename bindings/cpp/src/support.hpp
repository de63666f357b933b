#pragma once

#include <cmqc.h>

#include <cstddef>
#include <limits>
#include <new>

namespace imq {

/// The MQI counts bytes in an MQLONG.
inline constexpr size_t maxLength = std::numeric_limits<MQLONG>::max();

/// Resizes a vector or a string, or leaves it as it is and says so.
template <class Bytes>
bool tryResize(Bytes& bytes, size_t length) {
    if (length > maxLength) {
        return false;
    }
    try {
        bytes.resize(length);
        return true;
    } catch (const std::bad_alloc&) {
        return false;
    }
}

constexpr bool hasAny(MQLONG options, MQLONG wanted) { return (options & wanted) != 0; }

/// Puts a node at the head of a doubly linked list.
template <class Node>
void link(Node* node, Node*& first, Node* Node::*next, Node* Node::*previous) {
    node->*next = first;
    if (first != nullptr) {
        first->*previous = node;
    }
    first = node;
}

template <class Node>
void unlink(Node* node, Node*& first, Node* Node::*next, Node* Node::*previous) {
    (node == first ? first : node->*previous->*next) = node->*next;
    if (node->*next != nullptr) {
        node->*next->*previous = node->*previous;
    }
    node->*next = node->*previous = nullptr;
}

} // namespace imq
