# The worksheet.
