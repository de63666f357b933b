//! The structures of MQCONNX.

use crate::layout::{Bytes, Pointer, Secret, Text};
use crate::mqi::ConnectOptions;

layout! {
    /// MQCNO, the options of a connect.
    pub struct Cno(
        "MQCNO", id = b"CNO ", versions = [client_conn_offset, conn_tag, ssl_config_ptr,
        connection_id, ccdt_url_ptr, appl_name, balance_parms_ptr]
    ) {
        options set_options: ConnectOptions,
        client_conn_offset set_client_conn_offset: i32,
        client_conn_ptr set_client_conn_ptr: Pointer,
        conn_tag set_conn_tag: Bytes<128>,
        ssl_config_ptr set_ssl_config_ptr: Pointer,
        ssl_config_offset set_ssl_config_offset: i32,
        connection_id set_connection_id: Bytes<24>,
        security_parms_offset set_security_parms_offset: i32,
        security_parms_ptr set_security_parms_ptr: Pointer,
        ccdt_url_ptr set_ccdt_url_ptr: Pointer,
        ccdt_url_offset set_ccdt_url_offset: i32,
        ccdt_url_length set_ccdt_url_length: i32,
        reserved set_reserved: Bytes<8>,
        appl_name set_appl_name: Text<28>,
        reserved2 set_reserved2: Bytes<4>,
        balance_parms_ptr set_balance_parms_ptr: Pointer,
        balance_parms_offset set_balance_parms_offset: i32,
        reserved3 set_reserved3: Bytes<4>,
    }
}

layout! {
    /// MQCSP, who connects.
    pub struct Csp("MQCSP", id = b"CSP ", versions = [reserved3, reserved4]) {
        authentication_type set_authentication_type: i32,
        reserved1 set_reserved1: Bytes<4>,
        csp_user_id_ptr set_csp_user_id_ptr: Pointer,
        csp_user_id_offset set_csp_user_id_offset: i32,
        csp_user_id_length set_csp_user_id_length: i32,
        reserved2 set_reserved2: Bytes<8>,
        csp_password_ptr set_csp_password_ptr: Pointer,
        csp_password_offset set_csp_password_offset: i32,
        csp_password_length set_csp_password_length: i32,
        reserved3 set_reserved3: Bytes<8>,
        initial_key_ptr set_initial_key_ptr: Pointer,
        initial_key_offset set_initial_key_offset: i32,
        initial_key_length set_initial_key_length: i32,
        reserved4 set_reserved4: Bytes<8>,
        token_ptr set_token_ptr: Pointer,
        token_offset set_token_offset: i32,
        token_length set_token_length: i32,
    }
}

layout! {
    /// MQSCO, the terms of TLS.
    pub struct Sco(
        "MQSCO", id = b"SCO ", versions = [key_reset_count, encryption_policy_suite_b,
        certificate_val_policy, certificate_label, key_repo_password_ptr, https_cert_validation]
    ) {
        key_repository set_key_repository: Text<256>,
        crypto_hardware set_crypto_hardware: Secret<256>,
        auth_info_rec_count set_auth_info_rec_count: i32,
        auth_info_rec_offset set_auth_info_rec_offset: i32,
        auth_info_rec_ptr set_auth_info_rec_ptr: Pointer,
        key_reset_count set_key_reset_count: i32,
        fips_required set_fips_required: i32,
        encryption_policy_suite_b set_encryption_policy_suite_b: [i32; 4] = [1, 0, 0, 0],
        certificate_val_policy set_certificate_val_policy: i32,
        certificate_label set_certificate_label: Text<64>,
        key_repo_password_ptr set_key_repo_password_ptr: Pointer,
        key_repo_password_offset set_key_repo_password_offset: i32,
        key_repo_password_length set_key_repo_password_length: i32,
        https_cert_validation set_https_cert_validation: i32,
        https_cert_revocation set_https_cert_revocation: i32,
        https_key_store_ptr set_https_key_store_ptr: Pointer,
        https_key_store_offset set_https_key_store_offset: i32,
        https_key_store_length set_https_key_store_length: i32,
    }
}

layout! {
    /// MQAIR, where to ask whether a certificate is revoked.
    pub struct Air("MQAIR", id = b"AIR ", versions = [ocsp_responder_url]) {
        auth_info_type set_auth_info_type: i32 = 1,
        auth_info_conn_name set_auth_info_conn_name: Text<264>,
        ldap_user_name_ptr set_ldap_user_name_ptr: Pointer,
        ldap_user_name_offset set_ldap_user_name_offset: i32,
        ldap_user_name_length set_ldap_user_name_length: i32,
        ldap_password set_ldap_password: Secret<32>,
        ocsp_responder_url set_ocsp_responder_url: Text<256>,
    }
}

layout! {
    /// MQBNO, when a cluster may move the connection.
    pub struct Bno("MQBNO", id = b"BNO ", versions = []) {
        appl_type set_appl_type: i32,
        timeout set_timeout: i32 = -1,
        options set_options: i32,
    }
}

layout! {
    /// MQCD, a channel definition.
    pub struct Cd("MQCD") {
        channel_name set_channel_name: Text<20>,
        version set_version: i32 = 6,
        channel_type set_channel_type: i32 = 1,
        transport_type set_transport_type: i32 = 1,
        desc set_desc: Text<64>,
        q_mgr_name set_q_mgr_name: Text<48>,
        xmit_q_name set_xmit_q_name: Text<48>,
        short_connection_name set_short_connection_name: Text<20>,
        mca_name set_mca_name: Text<20>,
        mode_name set_mode_name: Text<8>,
        tp_name set_tp_name: Text<64>,
        batch_size set_batch_size: i32 = 50,
        disc_interval set_disc_interval: i32 = 6000,
        short_retry_count set_short_retry_count: i32 = 10,
        short_retry_interval set_short_retry_interval: i32 = 60,
        long_retry_count set_long_retry_count: i32 = 999999999,
        long_retry_interval set_long_retry_interval: i32 = 1200,
        security_exit set_security_exit: Text<128>,
        msg_exit set_msg_exit: Text<128>,
        send_exit set_send_exit: Text<128>,
        receive_exit set_receive_exit: Text<128>,
        seq_number_wrap set_seq_number_wrap: i32 = 999999999,
        max_msg_length set_max_msg_length: i32 = 4194304,
        put_authority set_put_authority: i32 = 1,
        data_conversion set_data_conversion: i32,
        security_user_data set_security_user_data: Text<32>,
        msg_user_data set_msg_user_data: Text<32>,
        send_user_data set_send_user_data: Text<32>,
        receive_user_data set_receive_user_data: Text<32>,
        user_identifier set_user_identifier: Text<12>,
        password set_password: Secret<12>,
        mca_user_identifier set_mca_user_identifier: Text<12>,
        mca_type set_mca_type: i32 = 1,
        connection_name set_connection_name: Text<264>,
        remote_user_identifier set_remote_user_identifier: Text<12>,
        remote_password set_remote_password: Secret<12>,
        msg_retry_exit set_msg_retry_exit: Text<128>,
        msg_retry_user_data set_msg_retry_user_data: Text<32>,
        msg_retry_count set_msg_retry_count: i32 = 10,
        msg_retry_interval set_msg_retry_interval: i32 = 1000,
        heartbeat_interval set_heartbeat_interval: i32 = 300,
        batch_interval set_batch_interval: i32,
        non_persistent_msg_speed set_non_persistent_msg_speed: i32 = 2,
        struc_length set_struc_length: i32 = 2000,
        exit_name_length set_exit_name_length: i32 = 128,
        exit_data_length set_exit_data_length: i32 = 32,
        msg_exits_defined set_msg_exits_defined: i32,
        send_exits_defined set_send_exits_defined: i32,
        receive_exits_defined set_receive_exits_defined: i32,
        msg_exit_ptr set_msg_exit_ptr: Pointer,
        msg_user_data_ptr set_msg_user_data_ptr: Pointer,
        send_exit_ptr set_send_exit_ptr: Pointer,
        send_user_data_ptr set_send_user_data_ptr: Pointer,
        receive_exit_ptr set_receive_exit_ptr: Pointer,
        receive_user_data_ptr set_receive_user_data_ptr: Pointer,
        cluster_ptr set_cluster_ptr: Pointer,
        clusters_defined set_clusters_defined: i32,
        network_priority set_network_priority: i32,
        long_mca_user_id_length set_long_mca_user_id_length: i32,
        long_remote_user_id_length set_long_remote_user_id_length: i32,
        long_mca_user_id_ptr set_long_mca_user_id_ptr: Pointer,
        long_remote_user_id_ptr set_long_remote_user_id_ptr: Pointer,
        mca_security_id set_mca_security_id: Bytes<40>,
        remote_security_id set_remote_security_id: Bytes<40>,
        ssl_cipher_spec set_ssl_cipher_spec: Text<32>,
        ssl_peer_name_ptr set_ssl_peer_name_ptr: Pointer,
        ssl_peer_name_length set_ssl_peer_name_length: i32,
        ssl_client_auth set_ssl_client_auth: i32,
        keep_alive_interval set_keep_alive_interval: i32 = -1,
        local_address set_local_address: Text<48>,
        batch_heartbeat set_batch_heartbeat: i32,
        hdr_comp_list set_hdr_comp_list: [i32; 2] = [0, -1],
        msg_comp_list set_msg_comp_list: [i32; 16] =
            [0, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1],
        clwl_channel_rank set_clwl_channel_rank: i32,
        clwl_channel_priority set_clwl_channel_priority: i32,
        clwl_channel_weight set_clwl_channel_weight: i32 = 50,
        channel_monitoring set_channel_monitoring: i32,
        channel_statistics set_channel_statistics: i32,
        sharing_conversations set_sharing_conversations: i32 = 10,
        property_control set_property_control: i32,
        max_instances set_max_instances: i32 = 999999999,
        max_instances_per_client set_max_instances_per_client: i32 = 999999999,
        client_channel_weight set_client_channel_weight: i32,
        connection_affinity set_connection_affinity: i32 = 1,
        batch_data_limit set_batch_data_limit: i32 = 5000,
        use_dlq set_use_dlq: i32 = 2,
        def_reconnect set_def_reconnect: i32,
        certificate_label set_certificate_label: Text<64>,
        spl_protection set_spl_protection: i32,
        quantum_safe_algorithm set_quantum_safe_algorithm: i32,
        quantum_safe_required set_quantum_safe_required: i32,
    }
}

impl Cd {
    /// The first field of version 2, 3 and so on. Its version word is not where others have theirs.
    pub const FIRST_FIELDS: &[&str] = &[
        "user_identifier",
        "msg_retry_exit",
        "heartbeat_interval",
        "cluster_ptr",
        "long_mca_user_id_length",
        "ssl_cipher_spec",
        "hdr_comp_list",
        "sharing_conversations",
        "batch_data_limit",
        "certificate_label",
        "spl_protection",
        "quantum_safe_algorithm",
    ];
}
