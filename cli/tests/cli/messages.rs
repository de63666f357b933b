//! What is put is what is got.

use serde_json::json;

use crate::support::{Served, Shell, numbers};

#[test]
fn the_first_two_commands_work_with_no_setup() {
    let shell = Shell::new();
    assert_eq!(shell.output("mqlet put --local demo DEV.QUEUE.1 hello"), "");
    assert_eq!(shell.output("mqlet get --local demo DEV.QUEUE.1"), "hello\n");
    shell.run("mqlet get --local demo DEV.QUEUE.1").expect(3, &["DEV.QUEUE.1", "2033"]);
    assert_eq!(shell.output("ls -A; ls -ld demo | cut -c-10"), "demo\ndrwx------\n");
}

#[test]
fn whatever_is_put_in_a_folder_is_there_for_the_next_command() {
    let shell = Shell::new();
    shell.run("mqlet put --local demo DEV.QUEUE.1 a --non-persistent").expect(0, &["persistent"]);
    shell
        .feed("mqlet load --local demo DEV.QUEUE.1 -", "A PER 0\nX 62\n")
        .expect(0, &["persistent"]);
    assert_eq!(shell.output("mqlet get --local demo DEV.QUEUE.1 --all"), "a\nb\n");
}

#[test]
fn a_client_needs_no_home_and_makes_no_file() {
    let served = Served::new();
    let shell = Shell { variables: served.shell.variables.clone(), ..Shell::new() };
    shell.output("mqlet put DEV.QUEUE.1 hello");
    assert_eq!(shell.output("HOME=/absent mqlet get DEV.QUEUE.1"), "hello\n");
    assert_eq!(shell.output("ls -A"), "");
}

#[test]
fn a_file_comes_back_byte_for_byte() {
    let Served { shell, server: _server, .. } = Served::new();
    for length in [0, 1, 300_000] {
        let bytes: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
        shell.write("file", &bytes);
        for queue in ["--local demo DEV.QUEUE.1", "DEV.QUEUE.1"] {
            shell.output(&format!("mqlet put {queue} --file file"));
            assert!(shell.run(&format!("mqlet get {queue} --raw")).expect(0, &[]).bytes == bytes);
        }
    }
}

#[test]
fn messages_cross_processes_and_outlive_the_server() {
    let Served { shell, server, .. } = Served::start(Shell::new(), "");
    shell.output("mqlet put DEV.QUEUE.1 one two");
    shell.output("mqlet put DEV.QUEUE.1 --non-persistent fleeting");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1"), "one\n");
    server.signal("TERM").expect(0, &[]);
    assert_eq!(shell.output("mqlet get --local mqlet-data DEV.QUEUE.1 --all"), "two\n");
}

#[test]
fn lines_keep_their_order_across_batches() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.feed("mqlet put DEV.QUEUE.1", numbers(0..4500)).expect(0, &[]);
    assert_eq!(shell.output("mqlet browse DEV.QUEUE.1 --count 2"), "0\n1\n");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --count 6"), numbers(0..6));
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --all"), numbers(6..4500));
    assert_eq!(shell.output("mqlet browse DEV.QUEUE.1"), "");
}

#[test]
fn options_reach_the_descriptor_and_ids_select() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.output("mqlet put DEV.QUEUE.1 first last");
    shell.output("mqlet put DEV.QUEUE.1 asked --priority 7 --expiry 3600 --correl-id 0A0b --reply-to DEV.QUEUE.2");
    let [asked, first, last] = &shell.json("mqlet browse DEV.QUEUE.1 --json")[..] else { panic!() };
    let expected = json!({
        "queue": "DEV.QUEUE.1", "data": "asked", "priority": 7, "format": "MQSTR", "ccsid": 1208,
        "correl_id": format!("{:0<48}", "0a0b"), "reply_to_q": "DEV.QUEUE.2", "msg_type": 1, "persistence": 1,
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&asked[key], value, "{key}");
    }
    assert!((18_000..=36_000).contains(&asked["expiry"].as_i64().unwrap()));
    assert_ne!(first["msg_id"], last["msg_id"]);
    assert_eq!(
        shell.output(&format!("mqlet get DEV.QUEUE.1 --msg-id {}", last["msg_id"])),
        "last\n"
    );
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --all --correl-id ID:0a0b"), "asked\n");
    shell.run("mqlet browse DEV.QUEUE.1 --correl-id 0a0b").expect(3, &["with that id"]);
}

#[test]
fn text_is_read_and_written_in_the_character_set_of_its_message() {
    let Served { shell, server: _server, .. } = Served::new();
    let ebcdic = b"\x4c\x6f\xa7\x94\x93";
    shell.feed("mqlet put DEV.QUEUE.1 --file - --format mqstr --ccsid 37", ebcdic).expect(0, &[]);
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1"), "<?xml\n");
    shell.output("mqlet put DEV.QUEUE.1 '<?xml' --ccsid 37");
    assert_eq!(shell.run("mqlet get DEV.QUEUE.1 --raw").bytes, ebcdic);

    shell.feed("mqlet put DEV.QUEUE.1 --format NONE", b"\xff\0\n").expect(0, &[]);
    assert_eq!(shell.json("mqlet get DEV.QUEUE.1 --json")[0]["data_base64"], "/wA=");
}

#[test]
fn properties_travel_in_a_header_that_names_the_jms_type() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.output("mqlet put DEV.QUEUE.1 hello --property 'color=<red>' --property count:int=3");
    let raw = shell.run("mqlet browse DEV.QUEUE.1 --raw").bytes;
    let folders = String::from_utf8_lossy(&raw);
    assert!(raw.starts_with(b"RFH ") && folders.contains("<mcd><Msd>jms_text</Msd></mcd>"));
    assert_eq!(shell.output("mqlet browse DEV.QUEUE.1"), "hello\n");
    assert!(shell.output("mqlet browse DEV.QUEUE.1 -v").contains("# color = \"<red>\"\n"));
    let message = &shell.json("mqlet get DEV.QUEUE.1 --json")[0];
    assert_eq!(message["properties"], json!({"mcd.Msd": "jms_text", "color": "<red>", "count": 3}));
    assert_eq!(message["data"], "hello");

    shell.feed("mqlet put DEV.QUEUE.1 --file - --property a=1", "bytes").expect(0, &[]);
    assert_eq!(
        shell.json("mqlet browse DEV.QUEUE.1 --json")[0]["properties"]["mcd.Msd"],
        "jms_bytes"
    );
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 --body"), "bytes");
}

#[test]
fn several_queues_take_turns_and_any_ends_a_wait() {
    let Served { shell, server: _server, .. } = Served::new();
    shell.output("mqlet put DEV.QUEUE.1 a1 a2 a3");
    shell.output("mqlet put DEV.QUEUE.3 c1");
    let mut get =
        shell.spawn("mqlet get DEV.QUEUE.1 DEV.QUEUE.2 DEV.QUEUE.3 --count 5 --wait forever");
    assert_eq!([(); 4].map(|()| get.read_line()), ["a1", "c1", "a2", "a3"]);
    shell.output("mqlet put DEV.QUEUE.2 b1");
    assert_eq!(get.wait().expect(0, &[]).text(), "b1\n");
}

#[test]
fn several_queues_give_the_rest_of_a_group_that_another_command_began() {
    use mqlet::{Access, Client, Put, Settings};

    let Served { shell, address, server: _server } = Served::new();
    let settings = Settings::builder().server(&address).channel("DEV.APP.SVRCONN").build().unwrap();
    let mut client = Client::connect(&settings).unwrap();
    let queue = client.open("DEV.QUEUE.1", Access::PUT).unwrap();
    client.put_with(&queue, "g1", Put::new().in_group()).unwrap();
    client.put_with(&queue, "g2", Put::new().in_group()).unwrap();
    client.put_with(&queue, "g3", Put::new().last_in_group()).unwrap();
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 DEV.QUEUE.2"), "g1\n");
    assert_eq!(shell.output("mqlet get DEV.QUEUE.1 DEV.QUEUE.2 --all"), "g2\ng3\n");

    client.put_with(&queue, "h1", Put::new().in_group()).unwrap();
    client.put1("DEV.QUEUE.2", "other").unwrap();
    let get = shell.run("mqlet get DEV.QUEUE.1 DEV.QUEUE.2 --all");
    assert_eq!(get.expect(0, &["a group on DEV.QUEUE.1", "may be left"]).text(), "h1\n");
}
