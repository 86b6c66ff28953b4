//! What the host's SQLite files have in common: migrations, one transaction at a time, and JSON columns.

use protocol::{Refusal, Reply};
use rusqlite::{
    Connection, ErrorCode, OpenFlags, Params, Row, ToSql,
    backup::Backup,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use rusqlite_migration::{M, Migrations};
use serde::{Serialize, de::DeserializeOwned};
use std::{fmt::Display, path::Path, str::FromStr, time::Duration};

pub struct Database(Connection);

fn failed(path: &Path, error: rusqlite::Error) -> Refusal {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(path),
        _ => unusable(path, error),
    }
}

fn unusable(path: &Path, cause: impl Display) -> Refusal {
    Refusal::Storage(format!("{}: {cause}", path.display()))
}

fn damaged(path: &Path) -> Refusal {
    Refusal::DamagedDatabase(path.display().to_string())
}

/// Refuses one that a later version wrote.
fn version_of(connection: &Connection, path: &Path, known: usize) -> Reply<usize> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0));
    Some(version.map_err(|error| failed(path, error))? as usize)
        .filter(|version| *version <= known)
        .ok_or(Refusal::NewerData)
}

pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

pub fn json<T: DeserializeOwned>(row: &Row, column: usize) -> rusqlite::Result<T> {
    row.get::<_, Json<T>>(column).map(|value| value.0)
}

pub fn id<T: FromStr<Err = protocol::BadId>>(row: &Row, column: usize) -> rusqlite::Result<T> {
    Ok(row.get::<_, String>(column)?.parse().map_err(FromSqlError::other)?)
}

impl Database {
    /// Creates or migrates it. An older one is first copied to `<name>.v<version>`.
    pub fn open(path: &Path, pragmas: &str, migrations: &[&'static str]) -> Reply<Self> {
        let failed = |error| failed(path, error);
        let mut connection = Connection::open(path).map_err(failed)?;
        let version = version_of(&connection, path, migrations.len())?;
        if (1..migrations.len()).contains(&version) {
            connection.backup("main", path.with_extension(format!("v{version}")), None::<fn(_)>).map_err(failed)?;
        }
        connection.execute_batch(&format!("{pragmas} PRAGMA journal_mode = WAL;")).map_err(failed)?;
        connection.set_prepared_statement_cache_capacity(64);
        Migrations::from_iter(migrations.iter().copied().map(M::up))
            .to_latest(&mut connection)
            .map_err(|error| unusable(path, error))?;
        Ok(Self(connection))
    }

    /// Opens it for reading, beside its writer, once all of it has been found sound.
    pub fn examine(path: &Path, migrations: &[&str]) -> Reply<Self> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        let this = Self(connection.map_err(|error| failed(path, error))?);
        version_of(&this.0, path, migrations.len())?;
        let verdict: Option<String> = this.value("PRAGMA quick_check(1)", [])?;
        if verdict.as_deref() == Some("ok") { Ok(this) } else { Err(damaged(path)) }
    }

    /// As it is at one moment.
    pub fn copy(&self, to: &Path) -> Reply<Self> {
        let copy = || {
            let mut copy = Connection::open(to)?;
            // In several steps, it would begin again after each write.
            Backup::new(&self.0, &mut copy)?.run_to_completion(i32::MAX, Duration::from_millis(50), None)?;
            Ok(Self(copy))
        };
        copy().map_err(|error| failed(to, error))
    }

    fn failed(&self, error: rusqlite::Error) -> Refusal {
        failed(self.0.path().unwrap_or_default().as_ref(), error)
    }

    /// Writes join one transaction, which lasts until [`Self::commit`] or [`Self::roll_back`].
    pub fn write(&self, sql: &str, params: impl Params) -> Reply<usize> {
        if self.0.is_autocommit() {
            self.0.execute_batch("BEGIN IMMEDIATE").map_err(|error| self.failed(error))?;
        }
        self.0
            .prepare_cached(sql)
            .and_then(|mut statement| statement.execute(params))
            .map_err(|error| self.failed(error))
    }

    pub fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Reply<Vec<T>> {
        self.0
            .prepare_cached(sql)
            .and_then(|mut statement| statement.query_map(params, read)?.collect())
            .map_err(|error| self.failed(error))
    }

    pub fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Reply<Option<T>> {
        Ok(self.rows(sql, params, read)?.pop())
    }

    /// The first column of the last row.
    pub fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Reply<Option<T>> {
        self.row(sql, params, |row| row.get(0))
    }

    /// Returns the new row's id.
    pub fn insert(&self, sql: &str, params: impl Params) -> Reply<i64> {
        self.write(sql, params).map(|_| self.0.last_insert_rowid())
    }

    pub fn has_writes(&self) -> bool {
        !self.0.is_autocommit()
    }

    pub fn commit(&self) -> Reply<()> {
        if self.has_writes() { self.0.execute_batch("COMMIT").map_err(|error| self.failed(error)) } else { Ok(()) }
    }

    pub fn roll_back(&self) {
        // SQLite may already have rolled back by itself.
        _ = self.0.execute_batch("ROLLBACK");
    }

    /// After a burst of work: gives back memory, and the disk that the log and deleted rows took.
    pub fn rest(&self) -> Reply<()> {
        ["incremental_vacuum", "wal_checkpoint(TRUNCATE)", "shrink_memory"]
            .iter()
            .try_for_each(|pragma| self.rows(&format!("PRAGMA {pragma}"), [], |_| Ok(())).map(drop))
    }
}
