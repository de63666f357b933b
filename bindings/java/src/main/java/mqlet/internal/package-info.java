/** What the classes and the JMS provider share: the way into Rust. It is no part of the API. */
package mqlet.internal;
