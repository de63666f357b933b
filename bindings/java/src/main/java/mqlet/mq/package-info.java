/** The MQI as Java classes. A program starts with a {@link mqlet.mq.MQQueueManager}. */
package mqlet.mq;
