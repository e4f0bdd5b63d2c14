// As much of Parquet's metadata as it takes to walk pages and describe row groups. The field numbers are the format's.

struct Values { 1: i32 count }

struct PageHeader {
  1: i32 kind
  2: i32 plain_size
  3: i32 stored_size
  5: Values data
  7: Values dictionary
  8: Values data_v2
}

struct Mark {}
struct Integer { 1: byte bits, 2: bool is_signed }
struct LogicalType { 1: Mark text, 3: Mark items, 10: Integer integer, 15: Mark half_float }

struct SchemaElement {
  1: i32 physical_type
  2: i32 type_length
  3: i32 repetition
  4: string name
  5: i32 children
  6: i32 converted_type
  10: LogicalType logical_type
}

struct ColumnMetadata {
  1: i32 physical_type
  2: list<i32> encodings
  3: list<string> path
  4: i32 codec
  5: i64 values
  6: i64 plain_size
  7: i64 stored_size
  9: i64 data_offset
  11: i64 dictionary_offset
}

struct ColumnChunk { 2: i64 offset, 3: ColumnMetadata metadata }
struct RowGroup { 1: list<ColumnChunk> columns, 2: i64 plain_size, 3: i64 rows }
struct KeyValue { 1: string key, 2: string value }

struct Footer {
  1: i32 version
  2: list<SchemaElement> schema
  3: i64 rows
  4: list<RowGroup> row_groups
  5: list<KeyValue> notes
  6: string written_by
}
