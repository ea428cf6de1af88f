-- Rows whose name several papers introduce, each with its own paper.
WITH cited AS (
    SELECT row_key, table_key, key, is_current, cited_title, cited_url,
        nullif(regexp_extract(cited_url, 'arxiv.*?(\d{4}\.\d{4,5})', 1, 'i'), '') AS arxiv_id,
        regexp_replace(lower(cited_title), '[^a-z0-9]', '', 'g') AS title_key,
        regexp_replace(lower(name), '[^a-z0-9]', '', 'g') AS name_key
    FROM parsed_rows
    WHERE role = 'method' AND NOT is_registered AND NOT is_alias
        AND coalesce(cited_url, cited_title) IS NOT NULL
),
-- A paper whose title lacks the name may only be where the number was copied from.
papers AS (
    SELECT *, coalesce(arxiv_id, CASE WHEN title_key IS NOT NULL
        THEN min(arxiv_id) FILTER (is_current) OVER (PARTITION BY key, title_key)
    END) AS paper_arxiv_id
    FROM cited WHERE coalesce(starts_with(title_key, name_key), true)
),
identified AS (
    SELECT *, coalesce(paper_arxiv_id, md5(coalesce(title_key, cited_url))[:8]) AS paper FROM papers
),
-- One paper has many URLs and titles, so only arXiv ids or one table can show that two differ.
distinct_papers AS (
    SELECT key, unnest(list(DISTINCT paper)) AS paper FROM identified
    WHERE is_current AND paper_arxiv_id IS NOT NULL GROUP BY key HAVING min(paper) != max(paper)
    UNION
    SELECT key, unnest(list(DISTINCT paper)) FROM identified
    WHERE is_current GROUP BY key, table_key HAVING min(paper) != max(paper)
)
SELECT row_key, paper, coalesce(cited_title, cited_url) AS citation
FROM identified SEMI JOIN distinct_papers USING (key, paper)
