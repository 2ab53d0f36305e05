use super::server::{Server, ok};
use crate::cli::command::Folder;
use serde_json::{Value, json};

/// Long enough for any machine.
const PATIENT: &str = "--timeout 60000";

fn keys(object: &Value) -> String {
    Vec::from_iter(object.as_object().unwrap().keys().map(String::as_str)).join(" ")
}

#[test]
fn a_match_ranks_its_players_and_says_whether_the_first_is_better() {
    let folder = Folder::new();
    let line = "arena match best=flood safe random --games 60 --seed 1";
    let report = folder.json(line);
    assert_eq!(report, folder.json(&format!("{line} --concurrency 1")));
    let each =
        |key: &str| Vec::from_iter((0..3).map(|at| report["players"][at].pointer(key).unwrap()));
    assert_eq!(each("/name"), ["best", "safe", "random"]);
    let elo = Vec::from_iter(each("/rating/elo").into_iter().map(|it| it.as_f64().unwrap()));
    assert!(elo[0] > elo[1] && elo[1] > elo[2], "{elo:?}");
    let wins: u64 = each("/wins").into_iter().map(|it| it.as_u64().unwrap()).sum();
    assert_eq!(wins + report["draws"].as_u64().unwrap(), 60);
    assert!(folder.text(line).contains("best is better than safe"));
    assert!(folder.text("arena match random safe --seed 1").contains("random is worse than safe"));
    assert!(
        folder.text("arena match flood random --games 5").contains("do not tell whether flood")
    );
}

#[test]
fn players_swap_seats_on_the_starts_of_a_run_so_that_twins_are_level() {
    let folder = Folder::new();
    let report = folder.json("arena match safe safe --games 40 --seed 3");
    let run = folder.json("arena run --snakes 2 --policy safe --games 20 --seed 3 --backend cpu");
    assert_eq!(report["turns"], 2 * run["turns"].as_u64().unwrap());
    let (players, duel) = (&report["players"], &report["head_to_head"]);
    assert_eq!((&players[1]["name"], &players[0]["wins"]), (&json!("safe-2"), &players[1]["wins"]));
    assert_eq!((&duel["ahead"], &duel["verdict"]), (&duel["behind"], &json!("undecided")));
}

#[test]
fn players_may_be_more_or_fewer_than_the_seats() {
    let folder = Folder::new();
    for (flags, games) in [("--snakes 2", 20), ("--snakes 6", 30), ("--mode solo", 10)] {
        let report =
            folder.json(&format!("arena match safe random greedy --games 30 --seed 1 {flags}"));
        assert_eq!(report["players"][2]["games"], games, "{flags}");
        assert_eq!(report["head_to_head"]["verdict"], "better", "{flags}");
    }
}

#[test]
fn the_search_beats_flood_in_every_mode() {
    let folder = Folder::new();
    for rules in ["", "--mode royale", "--mode wrapped", "--mode constrictor", "--map snail_mode"] {
        let line =
            format!("arena match advise flood --size 7 --games 10 --seed 1 --rollouts 1 {rules}");
        let players = &folder.json(&line)["players"];
        assert!(
            players[0]["wins"].as_u64() > players[1]["wins"].as_u64().map(|it| 2 * it),
            "{rules}"
        );
    }
}

#[test]
fn a_bot_is_greeted_and_then_sent_whole_requests_from_start_to_end() {
    let bot = Server::answering(r#"{"Move": "down", "shout": "hiss"}"#);
    let line = format!("arena match me={}/v2/?key=1 flood --games 1 --seed 1 {PATIENT}", bot.url);
    let (report, calls) = (Folder::new().json(&line), bot.calls());
    let turns = report["turns"].as_u64().unwrap() as usize;
    let paths = [vec![""], vec!["start"], vec!["move"; turns], vec!["end"]].concat();
    let wanted = Vec::from_iter(paths.iter().map(|path| format!("/v2/{path}?key=1")));
    assert_eq!(Vec::from_iter(calls.iter().map(|call| call.0.clone())), wanted);

    let (second, end) = (&calls[3].1, &calls[turns + 2].1);
    assert_eq!(keys(second), "board game turn you");
    assert_eq!(keys(&second["game"]), "id map ruleset source timeout");
    assert_eq!(
        keys(&second["game"]["ruleset"]["settings"]),
        "foodSpawnChance hazardDamagePerTurn hazardMap hazardMapAuthor minimumFood royale squad"
    );
    let you = &second["you"];
    assert_eq!(keys(you), "body customizations head health id latency length name shout squad");
    assert_eq!(
        (&you["shout"], &you["customizations"]["color"]),
        (&json!("hiss"), &json!("#123456"))
    );
    assert!(you["latency"].is_string() && *you == second["board"]["snakes"][0]);
    assert_eq!((&end["you"]["head"]["y"], &end["you"]["name"]), (&json!(-1), &json!("me")));
    assert_eq!(end["board"]["snakes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_bad_or_late_answer_repeats_the_last_move_and_no_redirect_or_proxy_is_followed() {
    let elsewhere = Server::answering(r#"{"move": "left"}"#);
    let redirect = format!("HTTP/1.1 307 Moved\r\nLocation: {}/move\r\n\r\n", elsewhere.url);
    let long = format!(r#"{{"move": "left", "shout": "{}"}}"#, "a".repeat(100_000));
    let faults = [
        (Some(ok("\u{1b}[2Jleft")), "is no JSON"),
        (Some(ok(r#"{"move": "LEFT"}"#)), "has no \"move\""),
        (Some(ok(r#"{"move": "left"}"#).replace("200 OK", "500 Oops")), "status is 500"),
        (Some(ok(&long)), "over 64 KiB"),
        (Some(redirect), "redirects are not followed"),
        (None, ""),
    ];
    let folder = Folder::new();
    for (response, words) in faults {
        let (kind, timeout) =
            if response.is_some() { ("bad", PATIENT) } else { ("late", "--timeout 20") };
        let bot = Server::new(move |_| response.clone());
        let mut command =
            folder.command(&format!("arena match {} --games 1 --seed 1 {timeout} --json", bot.url));
        let output = command.env("ALL_PROXY", &elsewhere.url).env("NO_PROXY", "").output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let player = &report["players"][0];
        assert_eq!(
            (&player[kind], &player["causes"]["wall-collision"]),
            (&report["turns"], &json!(1))
        );
        assert!(player["first_bad"].as_str().unwrap_or("").contains(words), "{player}");
    }
    assert!(elsewhere.calls().is_empty());
}

#[test]
fn a_name_or_an_answer_cannot_steer_the_terminal() {
    let bot = Server::answering("{\"move\": \"\u{9b}2J\u{202e}\"}");
    let text =
        Folder::new().text(&format!("arena match \u{1b}[2J={} safe --games 1 {PATIENT}", bot.url));
    assert!(text.contains("?[2J") && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{text}");
}

#[test]
fn a_bot_that_is_down_is_named_before_any_game_starts() {
    let (up, port) = (Server::answering("{}"), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let line = format!("arena match {} gone=http://{}", up.url, port.local_addr().unwrap());
    std::thread::spawn(move || port.incoming().for_each(drop));
    let folder = Folder::new();
    folder.refuses(&format!("{line} --record games"), "the bot \"gone\" is down");
    assert_eq!((up.calls().len(), folder.path("games").read_dir().unwrap().count()), (1, 0));
}

#[test]
fn no_more_games_run_at_once_than_are_allowed() {
    let bot = Server::answering(r#"{"move": "up"}"#);
    Folder::new().json(&format!("arena match {} --games 12 --concurrency 3 {PATIENT}", bot.url));
    let mut open = 0;
    for (path, _) in bot.calls() {
        open += i32::from(path == "/start") - i32::from(path == "/end");
        assert!((0..=3).contains(&open));
    }
    // A game cannot end unless another asks at the same time.
    let both = std::sync::Barrier::new(2);
    let bot = Server::new(move |request| {
        (request["turn"] == 0).then(|| both.wait());
        Some(ok(r#"{"move": "up"}"#))
    });
    let report =
        Folder::new().json(&format!("arena match {} --games 2 --concurrency 2 {PATIENT}", bot.url));
    assert_eq!(report["players"][0]["late"], 0);
}

#[test]
fn matches_that_record_in_one_folder_at_once_keep_all_their_games() {
    // Neither game can end before both have begun.
    let both = std::sync::Barrier::new(2);
    let bot = Server::new(move |request| {
        (request["turn"] == 0).then(|| both.wait());
        Some(ok(r#"{"move": "up"}"#))
    });
    let folder = Folder::new();
    let line = format!("arena match {} --games 1 --record games {PATIENT}", bot.url);
    std::thread::scope(|scope| [(); 2].map(|()| drop(scope.spawn(|| folder.text(&line)))));
    assert_eq!(folder.path("games").read_dir().unwrap().count(), 2);
}

#[test]
fn bad_players_and_settings_are_refused() {
    let folder = Folder::new();
    folder.write("file", "");
    for (line, reason) in [
        ("flod safe", "there is no player \"flod\""),
        ("localhost:8000 safe", "give a URL such as http://"),
        ("ftp://127.0.0.1 safe", "is no bot's URL"),
        ("a=safe a=flood", "two players are called \"a\""),
        ("=safe flood", "empty name"),
        ("safe safe safe safe safe safe safe safe safe", "9 players"),
        ("safe flood --games 0", "0 games"),
        ("safe flood --concurrency 0", "give 1 to 256"),
        ("safe flood --timeout 1M", "give 1 to 60000"),
        ("safe flood --record file", "cannot record in file"),
    ] {
        folder.refuses(&format!("arena match {line}"), reason);
    }
}

#[test]
#[cfg(unix)]
fn ctrl_c_reports_and_keeps_the_games_so_far() {
    use crate::cli::command::{eventually, exited};
    let folder = Folder::new();
    let mut command = folder.command("arena match safe greedy --games 1000M --record games --json");
    let child = command.stdout(std::process::Stdio::piped()).spawn().unwrap();
    assert!(eventually(|| folder.path("games/match1-game000000001.jsonl").exists()));
    crate::cli::run_faults::signal("INT", child.id());
    let output = exited(130, child.wait_with_output().unwrap());
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let saved = folder.path("games").read_dir().unwrap().count();
    assert_eq!((&report["games"], &report["interrupted"]), (&json!(saved), &json!(true)));
}
