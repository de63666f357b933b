/* Wrong arguments, and the structures of MQCONNX. */
#include "check.h"
#include <cmqstrc.h>

TEST(each_wrong_argument_has_its_own_reason) {
    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQOD od = {MQOD_DEFAULT};
    MQLONG length = 0, selector = MQIA_Q_TYPE;
    MQHOBJ hobj = 0;
    char data[4] = "abc";
    FAILS(MQRC_MD_ERROR, MQPUT, conn, first, NULL, &pmo, 3, data);
    FAILS(MQRC_MD_ERROR, MQPUT, conn, first, &pmo, &pmo, 3, data);
    FAILS(MQRC_PMO_ERROR, MQPUT, conn, first, &md, NULL, 3, data);
    FAILS(MQRC_BUFFER_ERROR, MQPUT, conn, first, &md, &pmo, 3, NULL);
    FAILS(MQRC_BUFFER_LENGTH_ERROR, MQPUT, conn, first, &md, &pmo, -1, data);
    FAILS(MQRC_OD_ERROR, MQPUT1, conn, &md, &md, &pmo, 3, data);
    FAILS(MQRC_HOBJ_ERROR, MQOPEN, conn, &od, MQOO_OUTPUT, NULL);
    FAILS(MQRC_HCONN_ERROR, MQDISC, NULL);
    FAILS(MQRC_Q_MGR_NAME_ERROR, MQCONN, NULL, &hobj);
    FAILS(MQRC_CNO_ERROR, MQCONNX, "", NULL, &hobj);
    FAILS(MQRC_BO_ERROR, MQBEGIN, conn, &md);
    FAILS(MQRC_SELECTOR_COUNT_ERROR, MQINQ, conn, first, -1, &selector, 1, &length, 0, NULL);
    FAILS(MQRC_INT_ATTR_COUNT_ERROR, MQINQ, conn, first, 1, &selector, -1, &length, 0, NULL);
    FAILS(MQRC_INT_ATTRS_ARRAY_ERROR, MQINQ, conn, first, 1, &selector, 1, NULL, 0, NULL);
    FAILS(MQRC_CHAR_ATTRS_ERROR, MQINQ, conn, first, 1, &selector, 1, &length, 4, NULL);
    FAILS(MQRC_CHAR_ATTR_LENGTH_ERROR, MQSET, conn, first, 1, &selector, 1, &length, -1, data);
    MQPUT(conn, first, &md, &pmo, 3, data, NULL, NULL);
    EQUAL(depth(first), 0);

    put_text(conn, first, MQPMO_NONE, "abc");
    FAILS(MQRC_DATA_LENGTH_ERROR, MQGET, conn, first, &md, &gmo, 4, data, NULL);
    FAILS(MQRC_BUFFER_LENGTH_ERROR, MQGET, conn, first, &md, &gmo, -4, data, &length);
    for (MQLONG version = -1; version < 6; version += version == 0 ? 5 : 1) {
        gmo.Version = version;
        FAILS(MQRC_GMO_ERROR, MQGET, conn, first, &md, &gmo, 4, data, &length);
    }
    EQUAL(depth(first), 1);
}

TEST(publish_and_subscribe_are_refused) {
    MQSD sd = {MQSD_DEFAULT};
    MQSRO sro = {MQSRO_DEFAULT};
    MQOD od = {MQOD_DEFAULT};
    MQHOBJ queue = MQHO_NONE, subscription = MQHO_NONE;
    FAILS(MQRC_FUNCTION_NOT_SUPPORTED, MQSUB, conn, &sd, &queue, &subscription);
    FAILS(MQRC_FUNCTION_NOT_SUPPORTED, MQSUBRQ, conn, subscription, MQSR_ACTION_PUBLICATION, &sro);
    od.ObjectType = MQOT_TOPIC;
    FAILS(MQRC_FUNCTION_NOT_SUPPORTED, MQOPEN, conn, &od, MQOO_OUTPUT, &queue);
    EQUAL(strstr(mqlet_last_error(), "publish") != NULL, 1);
    EQUAL(strcmp(MQRC_STR(2298), "MQRC_FUNCTION_NOT_SUPPORTED"), 0);
}

/* A copy with not a byte to spare, so that valgrind sees any access beyond the version. */
static void *cut(void *structure, MQLONG version, size_t length) {
    ((MQLONG *)structure)[1] = version;
    char *copy = malloc(length);
    return copy ? memcpy(copy, structure, length) : (abort(), NULL);
}

TEST(every_version_is_used_within_its_length) {
    const size_t ods[] = {MQOD_LENGTH_1, MQOD_LENGTH_2, MQOD_LENGTH_3, MQOD_LENGTH_4};
    const size_t gmos[] = {MQGMO_LENGTH_1, MQGMO_LENGTH_2, MQGMO_LENGTH_3, MQGMO_LENGTH_4};
    const size_t pmos[] = {MQPMO_LENGTH_1, MQPMO_LENGTH_2, MQPMO_LENGTH_3};
    const size_t mds[] = {MQMD_LENGTH_1, MQMD_LENGTH_2};
    for (int i = 0; i < 4; i++) {
        MQOD whole = {MQOD_DEFAULT};
        memcpy(whole.ObjectName, FIRST "\0rubbish", sizeof FIRST + 7);
        MQOD *od = cut(&whole, i + 1, ods[i]);
        MQGMO *gmo = cut(&(MQGMO){MQGMO_DEFAULT}, i + 1, gmos[i]);
        MQPMO *pmo = cut(&(MQPMO){MQPMO_DEFAULT}, i % 3 + 1, pmos[i % 3]);
        MQMD *md = cut(&(MQMD){MQMD_DEFAULT}, i % 2 + 1, mds[i % 2]);
        MQLONG length = 0;
        char data[3];
        OK(MQPUT1, conn, od, md, pmo, 3, "abc");
        EQUAL(strcmp(od->ObjectName, FIRST), 0);
        SAME(pmo->ResolvedQName, FIRST " ");
        OK(MQGET, conn, first, md, gmo, 3, data, &length);
        SAME(gmo->ResolvedQName, FIRST " ");
        EQUAL(md->Version, i % 2 + 1);
        free(od), free(gmo), free(pmo), free(md);
    }
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : (abort(), "");
}

void aim(MQCD *cd, const char *channel) {
    strncpy(cd->ChannelName, channel, sizeof cd->ChannelName - 1);
    strncpy(cd->ConnectionName, strrchr(variable("MQSERVER"), '/') + 1, 100);
}

TEST(a_program_names_its_own_terms_of_tls) {
    MQCNO cno = {MQCNO_DEFAULT};
    MQCD cd = {MQCD_CLIENT_CONN_DEFAULT};
    MQSCO sco = {MQSCO_DEFAULT};
    MQHCONN own = 0;
    cno.Version = MQCNO_VERSION_4;
    cno.ClientConnPtr = &cd;
    cno.SSLConfigPtr = &sco;
    aim(&cd, "DEV.TLS.SVRCONN");
    cd.Version = MQCD_VERSION_7;
    strncpy(cd.SSLCipherSpec, "ANY_TLS13", sizeof cd.SSLCipherSpec);
    sco.Version = MQSCO_VERSION_6;
    strncpy(sco.KeyRepository, variable("KEY_REPOSITORY"), sizeof sco.KeyRepository - 1);
    FAILS(MQRC_KEY_REPOSITORY_ERROR, MQCONNX, "", &cno, &own);
    sco.KeyRepoPasswordPtr = "sesame";
    sco.KeyRepoPasswordLength = 6;
    sco.FipsRequired = MQSSL_FIPS_YES;
    FAILS(MQRC_SSL_CONFIG_ERROR, MQCONNX, "", &cno, &own);
    sco.FipsRequired = MQSSL_FIPS_NO;
    cd.SSLPeerNamePtr = "CN=QM12";
    cd.SSLPeerNameLength = 7;
    FAILS(MQRC_SSL_PEER_NAME_MISMATCH, MQCONNX, "", &cno, &own);
    cd.SSLPeerNameLength = 6;
    OK(MQCONNX, "", &cno, &own);
    put_text(own, open_queue(own, FIRST), MQPMO_SYNCPOINT, "secret");
    OK(MQDISC, &own);
    take_text(conn, first, "secret");
}

TEST(a_program_names_its_own_channel_and_user) {
    MQCNO cno = {MQCNO_DEFAULT};
    MQCD cd = {MQCD_CLIENT_CONN_DEFAULT};
    MQCSP csp = {MQCSP_DEFAULT};
    MQHCONN own = 0;
    cno.Version = MQCNO_VERSION_7;
    cno.Options = MQCNO_HANDLE_SHARE_BLOCK;
    cno.ClientConnPtr = &cd;
    cno.SecurityParmsPtr = &csp;
    memcpy(cno.ApplName, "billing", 7);
    FAILS(MQRC_CD_ERROR, MQCONNX, "", &cno, &own);
    aim(&cd, "DEV.ADMIN.SVRCONN");
    csp.AuthenticationType = MQCSP_AUTH_USER_ID_AND_PWD;
    csp.CSPUserIdPtr = "admin";
    csp.CSPUserIdLength = 5;
    csp.CSPPasswordPtr = "sesame";
    csp.CSPPasswordLength = 5;
    FAILS(MQRC_NOT_AUTHORIZED, MQCONNX, "", &cno, &own);
    csp.CSPPasswordLength = 6;
    cd.SendExit[0] = 'x';
    FAILS(MQRC_FUNCTION_NOT_SUPPORTED, MQCONNX, "", &cno, &own);
    cd.SendExit[0] = 0;
    OK(MQCONNX, "", &cno, &own);
    EQUAL(memcmp(cno.ConnectionId, MQCONNID_NONE, sizeof cno.ConnectionId) != 0, 1);

    MQMD md = {MQMD_DEFAULT};
    MQPMO pmo = {MQPMO_DEFAULT};
    OK(MQPUT, own, open_queue(own, FIRST), &md, &pmo, 0, NULL);
    SAME(md.PutApplName, "billing ");
    SAME(md.UserIdentifier, "admin ");

    /* The context handle is the program's number, not the queue manager's. */
    MQOD od = {MQOD_DEFAULT};
    MQGMO gmo = {MQGMO_DEFAULT};
    MQLONG length = 0;
    put_text(conn, second, MQPMO_NONE, "");
    pmo.Context = open_queue(own, SECOND);
    OK(MQGET, own, pmo.Context, &(MQMD){MQMD_DEFAULT}, &gmo, 0, NULL, &length);
    pmo.Options = MQPMO_PASS_ALL_CONTEXT;
    memcpy(od.ObjectName, FIRST, sizeof FIRST);
    OK(MQPUT1, own, &od, &md, &pmo, 0, NULL);
    SAME(md.UserIdentifier, "app ");
    OK(MQDISC, &own);

    cno.Options = MQCNO_HANDLE_SHARE_BLOCK | MQCNO_HANDLE_SHARE_NO_BLOCK;
    FAILS(MQRC_OPTIONS_ERROR, MQCONNX, "", &cno, &own);
}
