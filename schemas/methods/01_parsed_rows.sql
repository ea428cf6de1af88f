SELECT context_rows.*, key, undated_key, year, month, day, stem, is_registered
FROM context_rows JOIN derived.method_names USING (name, context)
