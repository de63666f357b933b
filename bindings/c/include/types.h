#define MQENTRY
#define MQPOINTER *

typedef unsigned char MQBYTE, *PMQBYTE, **PPMQBYTE;
typedef char MQCHAR, *PMQCHAR, **PPMQCHAR;
typedef int MQLONG, *PMQLONG, **PPMQLONG;
typedef unsigned int MQULONG, *PMQULONG;
typedef int8_t MQINT8, *PMQINT8;
typedef uint8_t MQUINT8, *PMQUINT8;
typedef int16_t MQINT16, *PMQINT16;
typedef uint16_t MQUINT16, *PMQUINT16;
typedef MQLONG MQINT32, *PMQINT32;
typedef MQULONG MQUINT32, *PMQUINT32;
typedef int64_t MQINT64, *PMQINT64;
typedef uint64_t MQUINT64, *PMQUINT64;
typedef float MQFLOAT32, *PMQFLOAT32;
typedef double MQFLOAT64, *PMQFLOAT64;
typedef MQLONG MQBOOL, *PMQBOOL;
typedef MQLONG MQHCONN, *PMQHCONN, **PPMQHCONN;
typedef MQLONG MQHOBJ, *PMQHOBJ, **PPMQHOBJ;
typedef MQINT64 MQHMSG, *PMQHMSG, **PPMQHMSG;
typedef MQLONG MQPID, *PMQPID;
typedef MQLONG MQTID, *PMQTID;
typedef void *MQPTR, **PMQPTR;
typedef void *PMQVOID, **PPMQVOID;
typedef void *PMQFUNC;
