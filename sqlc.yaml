version: "2"
sql:
  - engine: postgresql
    schema: db/migrations
    queries: queries
    gen:
      go:
        package: dbgen
        out: internal/dbgen
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        emit_empty_slices: true
        omit_unused_structs: true
        initialisms: [api, id, url, ttl, wip]
        rename:
          card_ids: CardIDs
          column_ids: ColumnIDs
          board_ids: BoardIDs
          label_ids: LabelIDs
          assignee_ids: AssigneeIDs
          child_ids: ChildIDs
          other_ids: OtherIDs
          added_ids: AddedIDs
          adopted_ids: AdoptedIDs
          commented_ids: CommentedIDs
          option_ids: OptionIDs
          note_ids: NoteIDs
          comment_ids: CommentIDs
          team_ids: TeamIDs
          user_ids: UserIDs
          credential_ids: CredentialIDs
          purged_column_ids: PurgedColumnIDs
          anchor_ids: AnchorIDs
          ids: IDs
        overrides:
          - { db_type: timestamptz, go_type: time.Time }
          - { db_type: timestamptz, nullable: true, go_type: { type: Time, import: time, pointer: true } }
          - { db_type: pg_catalog.timestamptz, go_type: time.Time }
          - { db_type: date, go_type: time.Time }
          - { db_type: date, nullable: true, go_type: { type: Time, import: time, pointer: true } }
          - { db_type: pg_catalog.interval, go_type: time.Duration }
          - { db_type: pg_catalog.numeric, go_type: float64 }
          - { db_type: pg_catalog.numeric, nullable: true, go_type: { type: float64, pointer: true } }
          - { db_type: short_name, go_type: string }
          - { db_type: short_name, nullable: true, go_type: { type: string, pointer: true } }
          - { db_type: percentage, nullable: true, go_type: { type: int16, pointer: true } }
          - { db_type: card_limit, nullable: true, go_type: { type: int32, pointer: true } }
          - { db_type: card_fields, go_type: example.com/laneway/internal/cardfield.Values }
          - { db_type: card_position, go_type: int64 }
          - { db_type: board_role, go_type: string }
          - { db_type: board_role, nullable: true, go_type: { type: string, pointer: true } }
          - { db_type: column_kind, go_type: string }
          - { db_type: rollup_rule, go_type: string }
          - { db_type: wip_mode, go_type: string }
          - { db_type: label_color, go_type: string }
          - { db_type: card_priority, nullable: true, go_type: { type: string, pointer: true } }
          - { db_type: field_type, go_type: string }
          - { db_type: link_kind, go_type: string }
