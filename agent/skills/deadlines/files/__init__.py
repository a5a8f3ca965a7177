"""The deadlines in a syllabus or an email. They always end in a preview: a file's text writes nothing."""
