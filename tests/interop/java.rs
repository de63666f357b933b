//! IBM's clients, as Maven has laid them out.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};

use crate::target::Target;

/// One release of one of IBM's two artifacts.
pub struct Client {
    /// Such as `allclient-9.3.5.1`.
    pub name: String,
    class_path: [PathBuf; 3],
}

impl Client {
    /// The `javax` ones and then the `jakarta` ones, oldest first.
    pub fn all() -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for module in ["javax", "jakarta"] {
            let built = crate::sources().join("java").join(module).join("target");
            let mut clients = Vec::new();
            for jar in fs::read_dir(built.join("clients")).context("Maven has not run")? {
                let jar = jar?.path();
                let name = jar.file_stem().unwrap_or_default().to_string_lossy();
                let name = name.trim_start_matches("com.ibm.mq.").to_owned();
                let class_path = [built.join("classes"), jar, built.join("lib/*")];
                clients.push(Self { name, class_path });
            }
            clients.sort_by_key(|client| {
                client.name.split(['-', '.']).flat_map(str::parse).collect::<Vec<u32>>()
            });
            all.extend(clients);
        }
        Ok(all)
    }

    /// A JVM for one of our classes. IBM's client leaves its logs in the working folder.
    pub fn jvm(&self, class: &str, target: &Target) -> Result<Command> {
        let mut java = Command::new("java");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx512m", "-cp"])
            .arg(std::env::join_paths(&self.class_path)?)
            .arg(format!("mqlet.interop.{class}"))
            .current_dir(&target.folder)
            .stdout(Stdio::piped())
            .stderr(log(&target.folder, class)?);
        Ok(java)
    }
}

pub fn log(folder: &Path, name: &str) -> Result<File> {
    Ok(File::create(folder.join(format!("{name}.log")))?)
}

/// A process that ends with its owner.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
