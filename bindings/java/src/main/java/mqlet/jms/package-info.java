/** Jakarta Messaging, point to point. A program starts with an {@link MQConnectionFactory}. */
package mqlet.jms;
