/* What MQCB registers. The descriptor, the options and the buffer are null without a message. */
typedef void MQCB_FUNCTION(MQHCONN hconn, PMQVOID msg_desc, PMQVOID get_msg_opts, PMQVOID buffer,
                           PMQCBC context);
typedef MQCB_FUNCTION *PMQCB_FUNCTION;

/* Initial values for an MQCHARV that names all properties, or all of the application's own. */
#define MQPROP_INQUIRE_ALL (MQPTR) "%", 0, 0, 1, MQCCSI_APPL
#define MQPROP_INQUIRE_ALL_USR (MQPTR) "usr.%", 0, 0, 5, MQCCSI_APPL

/* mqlet's own: explains this thread's last failed call. The text lasts until it asks again. */
const char *mqlet_last_error(void);
