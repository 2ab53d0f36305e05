//! A bot of the tests' own, on the loopback address.

use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

pub struct Server {
    pub url: String,
    calls: Arc<Mutex<Vec<(String, Value)>>>,
}

/// A whole response with this body.
pub fn ok(body: &str) -> String {
    format!("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

impl Server {
    /// `respond` gives the response to each `/move`, or none at all.
    pub fn new(respond: impl Fn(&Value) -> Option<String> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (calls, respond) = (Arc::<Mutex<Vec<_>>>::default(), Arc::new(respond));
        let log = calls.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (log, respond) = (log.clone(), respond.clone());
                std::thread::spawn(move || {
                    let (target, request) = read(&stream)?;
                    log.lock().unwrap().push((target.clone(), request.clone()));
                    let response = match target.contains("/move") {
                        true => respond(&request),
                        false => Some(ok(r##"{"apiversion": "1", "color": "#123456"}"##)),
                    };
                    match response {
                        Some(response) => stream.write_all(response.as_bytes()).ok(),
                        None => stream.read(&mut [0]).ok().map(drop),
                    }
                });
            }
        });
        Self { url, calls }
    }

    pub fn answering(body: &'static str) -> Self {
        Self::new(|_| Some(ok(body)))
    }

    /// The path and the body of each call so far.
    pub fn calls(&self) -> Vec<(String, Value)> {
        self.calls.lock().unwrap().clone()
    }
}

fn read(stream: &TcpStream) -> Option<(String, Value)> {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let length = |line: &String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
    let mut body = vec![0; head.iter().find_map(length).unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    Some((
        head.first()?.split(' ').nth(1)?.into(),
        serde_json::from_slice(&body).unwrap_or_default(),
    ))
}
